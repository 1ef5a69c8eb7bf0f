#include "CrossBuild.h"
#include "../../trial-rt/Protocol.h"
#include "WorkspaceState.h"

#include <llvm/Object/ArchiveWriter.h>

namespace amp {
namespace {

/// An executable of the host's build, on its way to the target.
struct Executable {
  const ShimRecord *Link;
  /// The host's digests of the objects that it may take.
  std::set<std::string> Objects;
  Words Inputs;
  bool IsCxx = false;
  /// Why it cannot be built; empty if it can.
  std::string Failure;
  /// What was left out, in case the link misses it.
  Words Absent;
  Path Images;

  Path image(Image Which) const {
    return Images / (Which == Image::AsIs ? "as-is.elf" : "widened.elf");
  }
};

std::string logOf(const Path &Product) {
  return llvm::expectedToOptional(readFile(Product.native() + ".log"))
      .value_or("");
}

class Replay {
public:
  Replay(Workspace::State &Space, const std::vector<ShimRecord> &Host,
         Build &Made);

  Expected<std::vector<ShimRecord>> run(const Words &Written);

private:
  std::string nameOf(const Path &File) const {
    return pathWithin(Space.Where.root(), File).value_or(File);
  }
  Path objectOf(const std::string &Digest) const;
  std::string failureOf(const std::string &Digest) const;
  void forEachInput(const ShimRecord &Link, std::set<std::string> &Seen,
                    llvm::function_ref<void(const LinkInput &)> Visit) const;
  Error runAll(const Words &Commands, bool Captures);
  Error compile();
  Error gatherInputs(Executable &Program);
  Error link();
  Error install(const Executable &Program, const std::vector<Path> &Copies);

  Workspace::State &Space;
  Toolchain &Tools;
  Build &Made;
  Path Folder;
  /// By the digest of what the host made of them.
  std::map<std::string, const Compilation *> Units;
  std::map<std::string, const ShimRecord *> Libraries;
  std::vector<Executable> Programs;
};

Replay::Replay(Workspace::State &Space, const std::vector<ShimRecord> &Host,
               Build &Made)
    : Space(Space), Tools(Space.Cross->Tools), Made(Made),
      Folder(Space.Where.temporary() / "cross") {
  std::map<Path, const ShimRecord *> Links;
  for (const ShimRecord &Record : Host) {
    for (const CompiledUnit &Each : Record.Units)
      if (isRegularFile(Each.Unit.Source))
        Units[Each.ObjectDigest] = &Each.Unit;
    if (Record.IsLibrary)
      Libraries[Record.LinkedDigest] = &Record;
    else if (!Record.LinkedDigest.empty())
      Links[Record.Linked] = &Record;
  }
  for (const auto &[File, Link] : Links) {
    Executable &Program = Programs.emplace_back(Executable{Link});
    Program.Images = Made.Tree->Folder / "images" / digestOf(File.native());
    std::set<std::string> Seen;
    forEachInput(*Link, Seen, [&](const LinkInput &Input) {
      for (const std::string &Digest : Input.Digests)
        if (Units.contains(Digest))
          Program.Objects.insert(Digest);
    });
  }
}

/// Its name is part of its command, so it stays the same for a unit whose
/// object changes.
Path Replay::objectOf(const std::string &Digest) const {
  const Compilation &Unit = *Units.at(Digest);
  return Folder / keyOf({Unit.Source, Unit.Directory, keyOf(Unit.Flags)}) /
         Unit.Source.filename().replace_extension(".o");
}

std::string Replay::failureOf(const std::string &Digest) const {
  return fmt::format("{} does not compile for {}:\n{}",
                     nameOf(Units.at(Digest)->Source), Made.Machine->Name,
                     tailOf(logOf(objectOf(Digest))));
}

/// A target has no shared libraries, so their inputs stand in their place.
void Replay::forEachInput(
    const ShimRecord &Link, std::set<std::string> &Seen,
    llvm::function_ref<void(const LinkInput &)> Visit) const {
  for (const LinkInput &Input : Link.Contents) {
    if (Input.Digests.empty() || !Seen.insert(keyOf(Input.Digests)).second)
      continue;
    if (auto Library = Libraries.find(Input.Digests.front());
        !Input.IsArchive && Library != Libraries.end())
      forEachInput(*Library->second, Seen, Visit);
    else
      Visit(Input);
  }
}

Error Replay::runAll(const Words &Commands, bool Captures) {
  Path Script = Folder / "commands";
  AMP_CHECK(writeScript(Script, inParallel(Commands)));
  std::string Line = shellWord(Script.native());
  Exit Ending =
      AMP_TRY(Captures ? Space.executeCaptured(Line, {.Mode = BuildMode::Plain})
                       : Space.execute(AMP_TRY(Space.commandFor(Line))));
  Made.Seconds += Ending.Seconds;
  if (!Ending.succeeded() && Made.succeeded())
    Made.Failure = "the cross-build " + Ending.str();
  return Error::success();
}

Error Replay::compile() {
  std::map<Path, std::string> Commands;
  for (Executable &Program : Programs) {
    Program.IsCxx = llvm::any_of(Program.Objects, [&](const auto &Digest) {
      return Units.at(Digest)->IsCxx;
    });
    if (Error Failure = Program.IsCxx ? Tools.addCxx() : Error::success()) {
      Program.Failure = llvm::toString(std::move(Failure));
      continue;
    }
    for (const std::string &Digest : Program.Objects) {
      const Compilation &Unit = *Units.at(Digest);
      Path Object = objectOf(Digest);
      Words Line = {Space.Where.launcher()};
      llvm::append_range(Line, Tools.driver(Unit.IsCxx));
      llvm::append_range(Line, Tools.portable(Unit.Flags));
      Line.insert(Line.end(), {"-x", Unit.IsCxx ? "c++" : "c",
                               Unit.SourceAsTyped, "-c", "-o", Object});
      AMP_CHECK(writeFile(Object.native() + ".log", ""));
      // The build may have removed the folder in which it compiled.
      Commands[Object] =
          fmt::format("mkdir -p {0} && cd {0} && {1} 2> {2}.log",
                      shellWord(Unit.Directory.native()), shellLine(Line),
                      shellWord(Object.native()));
    }
  }
  auto All = llvm::make_second_range(Commands);
  return runAll({All.begin(), All.end()}, /*Captures=*/true);
}

Error writeLibrary(const Path &File, const Words &Objects) {
  std::vector<llvm::NewArchiveMember> Members;
  for (const std::string &Object : Objects)
    Members.push_back(AMP_TRY(
        llvm::NewArchiveMember::getFile(Object, /*Deterministic=*/true)));
  return llvm::writeArchive(File.native(), Members,
                            llvm::SymtabWritingMode::NormalSymtab,
                            llvm::object::Archive::K_GNU,
                            /*Deterministic=*/true, /*Thin=*/false);
}

Error Replay::gatherInputs(Executable &Program) {
  std::map<Path, Words> Archives;
  std::set<std::string> Seen;
  forEachInput(*Program.Link, Seen, [&](const LinkInput &Input) {
    Words Objects;
    for (const std::string &Digest : Input.Digests) {
      if (!Units.contains(Digest))
        continue;
      if (Path Object = objectOf(Digest); isRegularFile(Object))
        Objects.push_back(Object);
      else
        // A library may have members for the host alone.
        (Input.IsArchive ? Program.Absent.emplace_back() : Program.Failure) =
            failureOf(Digest);
    }
    if (llvm::none_of(Input.Digests,
                      [&](auto &Digest) { return Units.contains(Digest); }))
      Program.Absent.push_back(
          fmt::format("{} is left out, as the build does not compile it from C "
                      "or C++.",
                      nameOf(Input.File)));
    if (Input.IsArchive && !Input.IsWhole && !Objects.empty()) {
      Path Archive = Folder / (keyOf(Objects) + ".a");
      Archives[Archive] = std::exchange(Objects, {Archive});
    }
    for (std::string &Each : Objects)
      if (!llvm::is_contained(Program.Inputs, Each))
        Program.Inputs.push_back(std::move(Each));
  });
  for (const auto &[Archive, Objects] : Archives)
    if (!isRegularFile(Archive))
      AMP_CHECK(writeLibrary(Archive, Objects));
  return Error::success();
}

Error Replay::link() {
  Words Commands;
  for (Executable &Program : Programs) {
    if (Program.Failure.empty())
      AMP_CHECK(gatherInputs(Program));
    if (!Program.Failure.empty())
      continue;
    for (Image Which : {Image::AsIs, Image::Widened}) {
      Words Line = Tools.driver(Program.IsCxx);
      llvm::append_range(Line, Tools.portable(Program.Link->LinkFlags));
      for (const std::string &Flag : Program.Link->LinkFlags)
        if (Flag.starts_with("-Wl,--wrap"))
          Line.push_back(Flag);
      // The host may have named a library twice, or had it shared.
      Line.push_back("-Wl,--start-group");
      llvm::append_range(Line, Program.Inputs);
      Line.insert(Line.end(), {"-Wl,--end-group", "-o", Program.image(Which)});
      llvm::append_range(Line, Tools.linkArguments(Which, Program.IsCxx));
      std::string Log = Program.image(Which).native() + ".log";
      AMP_CHECK(writeFile(Log, ""));
      Commands.push_back(shellLine(Line) + " 2> " + shellWord(Log));
    }
  }
  AMP_CHECK(runAll(Commands, /*Captures=*/false));
  for (Executable &Program : Programs)
    for (Image Which : {Image::AsIs, Image::Widened})
      if (Program.Failure.empty() && !isRegularFile(Program.image(Which)))
        Program.Failure = fmt::format(
            "{} does not link for {}, which has the C library and no "
            "operating system:\n{}\n{}",
            nameOf(Program.Link->Linked), Made.Machine->Name,
            tailOf(logOf(Program.image(Which))),
            llvm::join(Program.Absent, "\n"));
  return Error::success();
}

Error Replay::install(const Executable &Program,
                      const std::vector<Path> &Copies) {
  std::string Script = fmt::format("echo stamp {} >> \"${}\"\n",
                                   Made.Tree->Stamp, AMP_REPORT_VARIABLE);
  if (Program.Failure.empty()) {
    Script += fmt::format("amp_image={}\n[ \"${}\" = 0 ] || amp_image={}\n{}",
                          shellWord(Program.image(Image::AsIs).native()),
                          AMP_TICK_VARIABLE,
                          shellWord(Program.image(Image::Widened).native()),
                          Tools.runLines("\"$amp_image\""));
    Made.Binaries.push_back(Program.image(Image::AsIs));
    Made.CodeSize += codeSizeOf(Program.image(Image::AsIs));
  } else {
    Path Reason = Program.Images / "failure";
    AMP_CHECK(writeFile(Reason, Program.Failure));
    Script += fmt::format("echo unbuilt {} >> \"${}\"\nexit 126\n",
                          shellWord(Reason.native()), AMP_REPORT_VARIABLE);
  }
  for (const Path &File : Copies) {
    AMP_CHECK(writeScript(File, Script));
    Made.Binaries.push_back(File);
  }
  return Error::success();
}

Expected<std::vector<ShimRecord>> Replay::run(const Words &Written) {
  // The build may have moved or copied a program after its link.
  std::multimap<std::string, Path> Products;
  for (const std::string &Name : Written)
    if (auto State = stateOf(Space.Where.root() / Name);
        State && State->Type == FileState::Regular && State->Permissions & 0100)
      Products.emplace(digestOf(AMP_TRY(readFile(Space.Where.root() / Name))),
                       Space.Where.root() / Name);
  auto CopiesOf = [&](const Executable &Program) {
    std::set<Path> Files;
    auto [First, Last] = Products.equal_range(Program.Link->LinkedDigest);
    for (; First != Last; ++First)
      Files.insert(First->second);
    if (isRegularFile(Program.Link->Linked))
      Files.insert(Program.Link->Linked);
    return std::vector(Files.begin(), Files.end());
  };
  std::erase_if(Programs, [&](auto &Each) { return CopiesOf(Each).empty(); });
  if (Programs.empty())
    return fail("the build `{}` links no executable that could be built for {}",
                Space.Options.BuildCommand, Made.Machine->Name);

  removeTree(Folder);
  AMP_CHECK(compile());
  std::vector<ShimRecord> Records = AMP_TRY(readRecords(Space.Where));
  AMP_CHECK(link());

  std::map<Path, std::string> Failures;
  std::set<std::string> Used;
  for (const Executable &Program : Programs) {
    AMP_CHECK(install(Program, CopiesOf(Program)));
    if (!Program.Failure.empty()) {
      Failures[Program.Link->Linked] = Program.Failure;
      continue;
    }
    for (const std::string &Digest : Program.Objects)
      if (isRegularFile(objectOf(Digest)))
        Used.insert(objectOf(Digest));
      else
        Failures[objectOf(Digest)] = failureOf(Digest);
  }
  auto &HostOnly = Space.Cross->HostOnly;
  if (!HostOnly && !Used.empty())
    HostOnly = Failures;
  for (const auto &[File, Failure] : Failures)
    if (Made.succeeded() && !(HostOnly && HostOnly->contains(File)))
      Made.Failure = Failure;

  // A command names its object as the target of its depfile.
  std::erase_if(Records, [&](const ShimRecord &Record) {
    return Record.Refusal.empty() &&
           llvm::none_of(Record.Units, [&](const CompiledUnit &Each) {
             return llvm::any_of(Each.Command, [&](const std::string &Word) {
               return Used.contains(Word);
             });
           });
  });
  return Records;
}

} // namespace

Expected<std::vector<ShimRecord>>
crossCompile(Workspace::State &Space, const std::vector<ShimRecord> &Host,
             const Words &Written, Build &Made) {
  return Replay(Space, Host, Made).run(Written);
}

} // namespace amp
