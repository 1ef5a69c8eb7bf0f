#include "Linking.h"
#include "../../trial-rt/Protocol.h"
#include "Tree.h"

#include <llvm/Object/Archive.h>

namespace amp {
namespace {

/// trial-rt/ has a `__wrap_` function for each.
constexpr const char *Wrapped[] = {
    // Printf.c
    "printf", "fprintf", "dprintf", "vprintf", "vfprintf", "vdprintf",
    "__printf_chk", "__fprintf_chk", "__dprintf_chk", "__vprintf_chk",
    "__vfprintf_chk", "__vdprintf_chk",
    // Clock.c
    "clock_gettime", "timespec_get", "gettimeofday", "getrusage",
    "omp_get_wtime", "MPI_Wtime", "_ZNSt6chrono3_V212steady_clock3nowEv",
    "_ZNSt6chrono3_V212system_clock3nowEv", "srand", "srandom", "srand48",
    // Streams.cpp
    "_ZNSolsEf", "_ZNSolsEd", "_ZNSolsEe", "_ZNSo9_M_insertIdEERSoT_",
    "_ZNSo9_M_insertIeEERSoT_"};

} // namespace

Error writeStampedHarness(const Path &Library, const std::string &Stamp) {
  Path Blank = resourcePath("libamp-harness.a");
  std::string Bytes = AMP_TRY(readFile(Blank));
  std::string_view Mark = AMP_BLANK_STAMP;
  size_t At = Bytes.find(Mark);
  if (At == Bytes.npos || Stamp.size() != Mark.size())
    return fail("{} is damaged; install amp-rewrite again", Blank.string());
  return writeFile(Library, Bytes.replace(At, Mark.size(), Stamp));
}

Words harnessArguments(const Path &Library, const Path &Compiler,
                       const CompilerLine &Line) {
  // Static libraries that the driver adds after ours need the wrappers too, so
  // those are asked for by name.
  std::string Options = "-Wl,-u,amp_harness_stamp,-u,__wrap_printf,"
                        "-u,__wrap_clock_gettime";
  if (isCxxDriver(Compiler) && !Line.has("-stdlib=libc++") &&
      (Line.has("-static") || Line.has("-static-pie") ||
       Line.has("-static-libstdc++")))
    Options += ",-u,__wrap__ZNSolsEd";
  for (const char *Symbol : Wrapped)
    Options += fmt::format(",--wrap={}", Symbol);
  return {Options, Library};
}

std::vector<Path> linkInputsOf(const CompilerLine &Line) {
  std::vector<Path> Files;
  for (const Argument &Each : Line.Arguments) {
    if (Each.Role == Argument::Input || Each.Option == "-Xlinker")
      Files.emplace_back(Each.Value);
    if (Each.Option.starts_with("-Wl,"))
      for (llvm::StringRef Part : llvm::split(Each.Option, ','))
        Files.emplace_back(Part.str());
    if (Each.Option != "-l")
      continue;
    for (const Argument &Folder : Line.Arguments)
      if (Folder.Option == "-L")
        for (const std::string &Name :
             {"lib" + Each.Value + ".so", "lib" + Each.Value + ".a",
              Each.Value.starts_with(':') ? Each.Value.substr(1) : ""})
          Files.push_back(Path(Folder.Value) / Name);
  }
  std::erase_if(Files, std::not_fn(isRegularFile));
  return Files;
}

Words objectDigestsOf(const Path &File) {
  auto Buffer = llvm::MemoryBuffer::getFile(File.string());
  if (!Buffer)
    return {};
  auto Archive =
      llvm::expectedToOptional(llvm::object::Archive::create(**Buffer));
  if (!Archive)
    return {digestOf((*Buffer)->getBuffer())};
  Words Digests;
  Error Damage = Error::success();
  for (const auto &Member : (*Archive)->children(Damage))
    if (auto Bytes = llvm::expectedToOptional(Member.getBuffer()))
      Digests.push_back(digestOf(*Bytes));
  // The linker has accepted it.
  llvm::consumeError(std::move(Damage));
  return Digests;
}

} // namespace amp
