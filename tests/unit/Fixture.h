// What most tests need: a folder of files, and the value or text of a result.
#pragma once

#include "Catch.h"
#include "amp/support/Files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

namespace amp::test {

inline void must(llvm::Error Failure) {
  if (Failure)
    FAIL(llvm::toString(std::move(Failure)));
}

template <typename T> T must(llvm::Expected<T> Result) {
  must(Result.takeError());
  return std::move(*Result);
}

/// The message of a result that has to be a failure.
inline std::string failureOf(llvm::Error Failure) {
  REQUIRE(static_cast<bool>(Failure));
  return llvm::toString(std::move(Failure));
}

template <typename T> std::string failureOf(llvm::Expected<T> Result) {
  return failureOf(Result.takeError());
}

inline bool contains(std::string_view Text, std::string_view Part) {
  return Text.find(Part) != std::string_view::npos;
}

/// A temporary folder that holds the given files.
class Folder {
public:
  explicit Folder(const SourceTexts &Files = {}) {
    llvm::SmallString<64> Created;
    REQUIRE(!llvm::sys::fs::createUniqueDirectory("amp-test", Created));
    Root = std::filesystem::canonical(Created.c_str());
    for (const auto &[Name, Text] : Files)
      must(writeFile(Root / Name, Text));
  }
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  ~Folder() { std::filesystem::remove_all(Root); }

  const Path &path() const { return Root; }
  std::string read(const Path &Name) const {
    return must(readFile(Root / Name));
  }

private:
  Path Root;
};

} // namespace amp::test
