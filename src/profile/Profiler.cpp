#include "amp/profile/Profiler.h"

#include "Counts.h"

#include <llvm/Support/FileSystem.h>

namespace amp {

struct Profiler::State {
  Workspace &Space;
  InstrumentSettings Instrument;
  RunSettings Run;
  Build Built;
  Manifests Units;
  Profile Seen;
  SourceTexts Changes;

  Error build();
  Expected<Results> run(RunOptions Options);
};

namespace {

/// 0 for the fast engine.
Expected<unsigned> precisionOf(const std::string &Engine) {
  llvm::StringRef Name = Engine;
  unsigned Bits = 128;
  if (Name == "fast")
    return 0;
  if (Name != "mpfr" &&
      !(Name.consume_front("mpfr:") && llvm::to_integer(Name, Bits, 10)))
    return fail("there is no shadow engine '{}'; use fast, mpfr or mpfr:BITS",
                Engine);
  if (Bits < 64 || Bits > 4096)
    return fail("a shadow cannot have {} bits; give 64 to 4096", Bits);
  return Bits;
}

std::vector<std::string> linkArguments(unsigned Limbs) {
  std::string Library = Limbs          ? fmt::format("libamp-mpfr-{}.a", Limbs)
                        : hostHasFma() ? "libamp-fast-fma.a"
                                       : "libamp-fast.a";
  std::vector<std::string> Arguments = {
      "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=calloc,"
      "--wrap=realloc,--wrap=_Znwm,--wrap=_Znam,--undefined=amp_copy",
      // A library that the program opens later then shares its shadows.
      "-Wl,--export-dynamic-symbol=amp_*", resourcePath(Library).string()};
  if (Limbs)
    Arguments.insert(Arguments.end(), {"-lmpfr", "-lgmp"});
  Arguments.insert(Arguments.end(), {"-lm", "-lpthread"});
  return Arguments;
}

} // namespace

Error Profiler::State::build() {
  BuildOptions Options = {.Changes = Changes,
                          .Mode = BuildMode::Instrumented,
                          .LinkArguments = linkArguments(Instrument.Limbs)};
  // Trying each unit first would double the cost of a build that works.
  for (bool Careful : {false, true}) {
    llvm::SmallString<128> Folder;
    if (std::error_code Code = llvm::sys::fs::createUniqueDirectory(
            (Space.spareFolder() / "profile").string(), Folder))
      return fail("cannot make a folder in {}: {}",
                  Space.spareFolder().string(), Code.message());
    Instrument.Folder = Folder.c_str();
    Instrument.Careful = Careful;
    Options.Settings = Instrument.encode();
    Built = AMP_TRY(Space.build(Options));
    if (Built.succeeded())
      break;
    // Blame the user's build if it fails without us too.
    if (!Careful)
      AMP_TRY(Space.requireBuild({.Mode = BuildMode::Plain}));
    else
      return fail("the build works, but not with instrumentation: {}",
                  Built.Failure);
  }

  Units = AMP_TRY(readManifests(Instrument));
  std::set<NativePlace> Native;
  for (const auto &[Key, Unit] : Units) {
    Seen.Sources.insert(Unit.Sources.begin(), Unit.Sources.end());
    Native.insert(Unit.Uninstrumented.begin(), Unit.Uninstrumented.end());
  }
  Seen.Uninstrumented.assign(Native.begin(), Native.end());
  return Error::success();
}

Expected<Results> Profiler::State::run(RunOptions Options) {
  Options.Emptied = copiesOf(Instrument.runFile());
  AMP_CHECK(startCounts(Instrument.runFile(), Run, Units));
  return Space.run(Built, Options);
}

Expected<Profiler> Profiler::create(Workspace &Space,
                                    const ProfilerOptions &Options) {
  unsigned Bits = AMP_TRY(precisionOf(Options.Shadow));
  auto Shared = std::make_shared<State>(State{Space});
  Shared->Instrument.Limbs = !Bits ? 0 : Bits <= 128 ? 2 : Bits <= 512 ? 8 : 64;
  Shared->Instrument.ExactHistograms = Options.ExactHistograms;
  Shared->Instrument.RecordsReads = Options.RecordsReads;
  Shared->Run = {Options.Reference, Options.ExactHistograms, Bits};
  Shared->Changes = Options.Changes;
  Shared->Seen.Shadow = Bits ? fmt::format("mpfr:{}", Bits) : "fast";
  Shared->Seen.ExactHistograms = Options.ExactHistograms;
  AMP_CHECK(Shared->build());
  return Profiler(std::move(Shared));
}

Expected<Results> Profiler::run(const RunOptions &Run) {
  Results Outcome = AMP_TRY(Shared->run(Run));
  AMP_CHECK(
      addCounts(Shared->Seen, Shared->Instrument.runFile(), Shared->Units));
  return Outcome;
}

Expected<Results> Profiler::runUnrecorded(const RunOptions &Run) {
  return Shared->run(Run);
}

void Profiler::printShadows(bool Reference) {
  Shared->Run.Reference = Reference;
}

const Profile &Profiler::profile() const { return Shared->Seen; }
const Build &Profiler::build() const { return Shared->Built; }

Expected<Perturber> Perturber::create(Workspace &Space) {
  auto Shared = std::make_shared<Profiler::State>(Profiler::State{Space});
  Shared->Instrument.Perturbs = true;
  AMP_CHECK(Shared->build());
  return Perturber(std::move(Shared));
}

Expected<Results> Perturber::run(const RunOptions &Run,
                                 const Switches &Switched) {
  Shared->Run.Switched = Switched;
  return Shared->run(Run);
}

} // namespace amp
