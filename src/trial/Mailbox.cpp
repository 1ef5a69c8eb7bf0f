#include "Mailbox.h"
#include "Cbor.h"
#include "Tree.h"
#include "amp/trial/Tasks.h"

#include <fstream>

namespace amp {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mount, Source, Target, ReadOnly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShellCommand, Line, Directory, Variables,
                                   Output, Errors, TimeLimit, OutputLimit,
                                   Mounts, Writable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exit, How, Code, Seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Errand, What, Exchanged)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, Ending, WasDisturbed, Failure)
// NOLINTEND(readability-identifier-naming)

namespace {

template <typename T> Expected<T> takeLetter(const Path &File) {
  Expected<T> Letter = loadCbor<T>(File);
  removeTree(File);
  return Letter;
}

} // namespace

bool Mailbox::holds(const Path &File) const {
  return llvm::is_contained(entriesOf(Folder), File);
}

Error Mailbox::send(const Errand &Next) const {
  return saveCbor(errand(), Next);
}

Error Mailbox::send(const Answer &Given) const {
  return saveCbor(answer(), Given);
}

Expected<Errand> Mailbox::takeErrand() const {
  return takeLetter<Errand>(errand());
}

Expected<Answer> Mailbox::takeAnswer() const {
  return takeLetter<Answer>(answer());
}

void seeRemoteChanges(const Errand &Around) {
  for (const Path &Top : Around.Exchanged) {
    Path Above;
    for (const Path &Part : Top.parent_path())
      std::ifstream Opened(Above /= Part);
    for (const auto &[Name, State] : takeSnapshot(Top))
      if (State.Type == FileState::Regular)
        std::ifstream Opened(Top / Name);
  }
}

void Patience::rest() const {
  amp::rest(
      std::chrono::duration<double>(std::clamp(seconds() / 20, 0.005, 0.5)));
}

double Patience::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

} // namespace amp
