#include "Binary.h"

#include <fmt/ranges.h>

#include <cstring>

namespace amp {
namespace {

struct ElementType {
  std::string_view Name;
  size_t Size;
  void (*Print)(const char *Bytes, std::string &Into);
};

template <typename T> constexpr ElementType elementType(std::string_view Name) {
  return {Name, sizeof(T), [](const char *Bytes, std::string &Into) {
            T Value;
            std::memcpy(&Value, Bytes, sizeof Value);
            if constexpr (std::is_integral_v<T>)
              Into += fmt::format("{:d}\n", Value);
            else
              Into += fmt::format("{:.16e}\n", static_cast<double>(Value));
          }};
}

constexpr ElementType ElementTypes[] = {
    elementType<float>("f32"),   elementType<double>("f64"),
    elementType<int8_t>("i8"),   elementType<uint8_t>("u8"),
    elementType<int16_t>("i16"), elementType<uint16_t>("u16"),
    elementType<int32_t>("i32"), elementType<uint32_t>("u32"),
    elementType<int64_t>("i64"), elementType<uint64_t>("u64")};

const ElementType *typeOf(const BinaryRule &Rule) {
  return std::ranges::find(ElementTypes, Rule.Type, &ElementType::Name);
}

} // namespace

Expected<BinaryRule> parseBinaryRule(std::string_view Text) {
  auto [Glob, Layout] = llvm::StringRef(Text).rsplit('=');
  auto [Type, Header] = Layout.split('+');
  BinaryRule Rule = {Glob.trim().str(), Type.trim().str()};
  if (Rule.Glob.empty() || typeOf(Rule) == std::end(ElementTypes) ||
      (Layout.contains('+') &&
       !llvm::to_integer(Header.trim(), Rule.HeaderSize, 10)))
    return fail("'{}' is not FILE=TYPE or FILE=TYPE+HEADER, such as "
                "'grid.bin=f64+16'; the types are {}",
                Text,
                fmt::join(llvm::map_range(ElementTypes,
                                          std::mem_fn(&ElementType::Name)),
                          ", "));
  return Rule;
}

bool fitsRule(std::string_view Bytes, const BinaryRule &Rule) {
  return Bytes.size() >= Rule.HeaderSize &&
         (Bytes.size() - Rule.HeaderSize) % typeOf(Rule)->Size == 0;
}

std::string decodeBinary(std::string_view Bytes, const BinaryRule &Rule) {
  const ElementType &Type = *typeOf(Rule);
  std::string Digest = digestOf(
      fitsRule(Bytes, Rule) ? Bytes.substr(0, Rule.HeaderSize) : Bytes);
  // Digits would be read as numbers.
  for (char &Digit : Digest)
    Digit = 'a' + llvm::hexDigitValue(Digit);
  std::string Text = fmt::format("header with digest {}\nvalues\n", Digest);
  if (fitsRule(Bytes, Rule))
    for (size_t At = Rule.HeaderSize; At < Bytes.size(); At += Type.Size)
      Type.Print(&Bytes[At], Text);
  return Text;
}

} // namespace amp
