#include "amp/trial/Target.h"
#include "amp/emit/Shipped.h"
#include "amp/support/Toml.h"

namespace amp {
namespace {

using Strings = std::vector<std::string>;

/// Takes each key out of the table as it is read, so the unknown ones remain.
struct Reader {
  toml::table Keys;
  std::string Origin;

  Error wrong(std::string_view Key, std::string_view Kind) const {
    return fail("{}:{}: '{}' must be {}", Origin,
                Keys.get(Key)->source().begin.line, Key, Kind);
  }

  template <typename T> Error take(std::string_view Key, T &Into) {
    if (!Keys.contains(Key))
      return Error::success();
    std::optional<T> Value = Keys[Key].value_exact<T>();
    if (!Value)
      return wrong(Key, std::is_same_v<T, bool> ? "true or false" : "a string");
    Into = *Value;
    Keys.erase(Key);
    return Error::success();
  }

  Error take(std::string_view Key, Strings &Into) {
    if (!Keys.contains(Key))
      return Error::success();
    const toml::array *List = Keys[Key].as_array();
    if (!List || !(List->empty() || List->is_homogeneous<std::string>()))
      return wrong(Key, "a list of strings");
    Into.clear();
    for (const toml::node &Each : *List)
      Into.push_back(Each.ref<std::string>());
    Keys.erase(Key);
    return Error::success();
  }
};

Expected<Target> parseTarget(toml::table Keys, const Path &File) {
  Reader In = {std::move(Keys), File};
  Target Read;
  std::string Base, Board;
  AMP_CHECK(In.take("like", Base));
  if (!Base.empty() && !llvm::is_contained(targetNames(), Base))
    return fail("{}: 'like' must be one of {}", In.Origin,
                llvm::join(targetNames(), ", "));
  if (!Base.empty())
    Read = AMP_TRY(loadTarget(Base));
  Read.Name = File.stem();

  AMP_CHECK(In.take("fpu", Read.HasFpu));
  AMP_CHECK(In.take("wide-multiply", Read.HasWideMultiply));
  AMP_CHECK(In.take("divide", Read.HasDivide));
  AMP_CHECK(In.take("count-leading-zeros", Read.HasCountLeadingZeros));
  AMP_CHECK(In.take("cc", Read.Compiler));
  AMP_CHECK(In.take("cxx", Read.CxxCompiler));
  AMP_CHECK(In.take("flags", Read.Flags));
  AMP_CHECK(In.take("c-flags", Read.CFlags));
  AMP_CHECK(In.take("cxx-flags", Read.CxxFlags));
  AMP_CHECK(In.take("link-flags", Read.LinkFlags));
  AMP_CHECK(In.take("board", Board));
  AMP_CHECK(In.take("emulator", Read.Emulator));
  for (std::string Part : {"compiler", "libc", "libstdc++", "emulator"})
    AMP_CHECK(
        In.take(Part == "libstdc++" ? "libstdcxx-package" : Part + "-package",
                Read.Packages[Part]));
  if (!In.Keys.empty())
    return fail("{}:{}: unknown key '{}'", In.Origin,
                In.Keys.begin()->second.source().begin.line,
                In.Keys.begin()->first.str());

  if (!Board.empty())
    Read.Board = Board.ends_with(".c")
                     ? File.parent_path() / Board
                     : resourcePath("trial-rt/boards") / (Board + ".c");
  for (std::string *Program : {&Read.Compiler, &Read.CxxCompiler})
    if (llvm::is_contained(*Program, '/'))
      *Program = File.parent_path() / *Program;
  return Read;
}

} // namespace

Strings targetNames() {
  Strings Names;
  for (Path File : llvm::make_first_range(shippedFiles()))
    if (File.parent_path() == "targets")
      Names.push_back(File.stem());
  return Names;
}

Expected<Target> loadTarget(const std::string &NameOrFile) {
  if (std::string File = "targets/" + NameOrFile + ".toml";
      shippedFiles().contains(File))
    return parseTarget(AMP_TRY(parseToml(shippedFiles().at(File), File)), File);
  if (!NameOrFile.ends_with(".toml"))
    return fail("'{}' is unknown; use host, {}, or the path of a description "
                "that ends in .toml",
                NameOrFile, llvm::join(targetNames(), ", "));
  return parseTarget(AMP_TRY(readToml(NameOrFile)),
                     std::filesystem::absolute(NameOrFile));
}

} // namespace amp
