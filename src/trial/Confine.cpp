#include "Confine.h"
#include "amp/support/Detached.h"

#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <fstream>
#include <linux/landlock.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace amp {
namespace {

bool writeSetting(const char *File, const std::string &Text) {
  return static_cast<bool>(std::ofstream(File) << Text << std::flush);
}

bool enterMountNamespace() {
  if (unshare(CLONE_NEWNS) != 0) {
    uid_t User = geteuid();
    gid_t Group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 ||
        !writeSetting("/proc/self/setgroups", "deny") ||
        !writeSetting("/proc/self/uid_map", fmt::format("{0} {0} 1", User)) ||
        !writeSetting("/proc/self/gid_map", fmt::format("{0} {0} 1", Group)))
      return false;
  }
  return mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

long landlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0,
                 LANDLOCK_CREATE_RULESET_VERSION);
}

} // namespace

void applyMounts(const std::vector<Mount> &Mounts) {
  if (!enterMountNamespace())
    return;
  for (const Mount &Each : Mounts) {
    mount_attr ReadOnly = {.attr_set = MOUNT_ATTR_RDONLY};
    if (mount(Each.Source.c_str(), Each.Target.c_str(), nullptr,
              MS_BIND | MS_REC, nullptr) == 0 &&
        Each.ReadOnly)
      mount_setattr(AT_FDCWD, Each.Target.c_str(), AT_RECURSIVE, &ReadOnly,
                    sizeof ReadOnly);
  }
}

void confineWrites(const std::vector<Path> &Writable) {
  // Debian 12's headers have no name for this right, which came in version 3.
  uint64_t Truncate = landlockVersion() >= 3 ? 1 << 14 : 0;
  uint64_t OnFiles = LANDLOCK_ACCESS_FS_WRITE_FILE | Truncate;
  landlock_ruleset_attr Rights = {
      OnFiles | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER};
  int Rules = syscall(SYS_landlock_create_ruleset, &Rights, sizeof Rights, 0);
  for (const Path &Place : Writable) {
    landlock_path_beneath_attr Rule = {
        llvm::sys::fs::is_directory(Place.native()) ? Rights.handled_access_fs
                                                    : OnFiles,
        open(Place.c_str(), O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, Rules, LANDLOCK_RULE_PATH_BENEATH, &Rule, 0);
    close(Rule.parent_fd);
  }
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_landlock_restrict_self, Rules, 0);
  close(Rules);
}

/// Tried in a process of its own, since a failure half-way cannot be undone.
bool canMount() {
  static const bool Answer = [] {
    auto Helper = llvm::expectedToOptional(
        forkDetached([] { _exit(!enterMountNamespace()); }));
    return Helper && waitForChild(*Helper);
  }();
  return Answer;
}

/// Before its second version, Landlock forbids all renaming between folders.
bool canConfine() { return landlockVersion() >= 2; }

} // namespace amp
