// What a workspace and its shims tell each other, through files.
#pragma once

#include "CompilerLine.h"
#include "Layout.h"
#include "amp/trial/Workspace.h"

namespace amp {

struct CompiledUnit {
  Compilation Unit;
  /// By which a link is seen to use it, wherever the object was moved.
  std::string ObjectDigest;
  std::string Diagnostics;
  /// Without the compiler, the stage and the outputs.
  Words Command;
  /// As in `CompileProducts`.
  std::string Identity;
};

/// What the shims are to do in the build that is running.
struct ShimRequest {
  ScratchLayout Where;
  /// Where a build may write, besides the copy.
  std::vector<Path> TemporaryFolders;
  BuildMode Mode = BuildMode::Harness;
  std::string Settings;
  Words CompileArguments;
  Words LinkArguments;
  /// What the launcher compiles if it is given no arguments.
  std::vector<CompiledUnit> Ahead;
  /// Whether links are recorded in full, to be repeated for a target.
  bool DescribesLinks = false;
};

/// An object or a library, as a link found it.
struct LinkInput {
  Path File;
  /// Its own digest, or those of its members.
  Words Digests;
  bool IsArchive = false;
  /// Under `--whole-archive`.
  bool IsWhole = false;
};

/// What one call of a compiler did.
struct ShimRecord {
  std::vector<CompiledUnit> Units;
  /// The executable or shared library that it linked, if any.
  Path Linked;
  /// The objects and libraries of that link.
  std::vector<Path> LinkInputs;
  /// For a shared library, the digests of its objects and archive members.
  Words SharedObjects;
  /// Why this build cannot be trusted; empty if it can.
  std::string Refusal;

  /// The rest is set only under `DescribesLinks`.
  std::string LinkedDigest;
  /// It made a shared library, or an object for another link.
  bool IsLibrary = false;
  std::vector<LinkInput> Contents;
  Words LinkFlags;
};

Error writeRequest(const ShimRequest &Request);
Expected<ShimRequest> readRequest(const Path &File);

Error writeRecord(const ScratchLayout &Where, const ShimRecord &Record);
Expected<std::vector<ShimRecord>> readRecords(const ScratchLayout &Where);

} // namespace amp
