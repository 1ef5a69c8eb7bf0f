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
    "_ZNSt6chrono3_V212system_clock3nowEv"};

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
                        "-u,__wrap_clock_gettime,-u,amp_harness_sample";
  if (isCxxDriver(Compiler) && !Line.has("-stdlib=libc++") &&
      (Line.has("-static") || Line.has("-static-pie") ||
       Line.has("-static-libstdc++")))
    Options += ",-u,__wrap__ZNSolsEd";
  for (const char *Symbol :
       llvm::concat<const char *const>(Wrapped, WrappedSeeds, WrappedStreams))
    Options += fmt::format(",--wrap={}", Symbol);
  return {Options, Library};
}

std::vector<LinkInput> linkInputsOf(const CompilerLine &Line) {
  std::vector<LinkInput> Inputs;
  bool IsWhole = false;
  auto Add = [&](const Path &File) {
    if (File.native().ends_with("-whole-archive"))
      IsWhole = !File.native().ends_with("-no-whole-archive");
    else if (isRegularFile(File))
      Inputs.push_back({.File = File, .IsWhole = IsWhole});
  };
  for (const Argument &Each : Line.Arguments) {
    if (Each.Role == Argument::Input || Each.Option == "-Xlinker")
      Add(Each.Value);
    if (Each.Option.starts_with("-Wl,"))
      for (llvm::StringRef Part : llvm::split(Each.Option, ','))
        Add(Part.str());
    if (Each.Option != "-l")
      continue;
    for (const Argument &Folder : Line.Arguments)
      if (Folder.Option == "-L")
        for (const std::string &Name :
             {"lib" + Each.Value + ".so", "lib" + Each.Value + ".a",
              Each.Value.starts_with(':') ? Each.Value.substr(1) : ""})
          Add(Path(Folder.Value) / Name);
  }
  return Inputs;
}

void inspect(LinkInput &Input) {
  auto Buffer = llvm::MemoryBuffer::getFile(Input.File.string());
  if (!Buffer)
    return;
  auto Archive =
      llvm::expectedToOptional(llvm::object::Archive::create(**Buffer));
  Input.IsArchive = Archive.has_value();
  if (!Archive) {
    Input.Digests = {digestOf((*Buffer)->getBuffer())};
    return;
  }
  Error Damage = Error::success();
  for (const auto &Member : (*Archive)->children(Damage))
    if (auto Bytes = llvm::expectedToOptional(Member.getBuffer()))
      Input.Digests.push_back(digestOf(*Bytes));
  // The linker has accepted it.
  llvm::consumeError(std::move(Damage));
}

} // namespace amp
