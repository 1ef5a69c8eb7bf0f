// Failures are llvm::Errors that name the place and the cause. They become a
// message once, in main.
#pragma once

#include <fmt/format.h>
#include <llvm/Support/Error.h>

namespace amp {

using llvm::Error;
using llvm::Expected;

template <typename... Args>
Error fail(fmt::format_string<Args...> Format, Args &&...Values) {
  return llvm::createStringError(
      llvm::inconvertibleErrorCode(),
      llvm::Twine(fmt::format(Format, std::forward<Args>(Values)...)));
}

} // namespace amp

/// The value of an Expected; on failure, returns its error to the caller.
#define AMP_TRY(...)                                                           \
  ({                                                                           \
    auto AmpResult = (__VA_ARGS__);                                            \
    if (!AmpResult)                                                            \
      return AmpResult.takeError();                                            \
    std::move(*AmpResult);                                                     \
  })

/// Returns a failed Error to the caller.
#define AMP_CHECK(...)                                                         \
  do {                                                                         \
    if (llvm::Error AmpFailure = (__VA_ARGS__))                                \
      return AmpFailure;                                                       \
  } while (false)
