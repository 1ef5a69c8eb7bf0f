// Where things lie in a scratch folder. The shims read this too.
#pragma once

#include "../../trial-rt/Protocol.h"
#include "amp/support/Files.h"

namespace amp {

struct ScratchLayout {
  Path Scratch;
  Path Directory; ///< The user's tree. Canonical.

  /// Holds the ancestors of the root, with links to their other entries.
  Path mirror() const { return Scratch / "tree"; }
  Path root() const { return mirror() / Directory.relative_path(); }
  /// A link to the root whose name needs no quoting.
  Path alias() const { return Scratch / "root"; }
  Path pristine() const { return Scratch / "pristine"; }

  /// For a target, the files that the first build for the host wrote.
  Path hostBuilt() const { return Scratch / "host-built"; }
  Path buildLog() const { return Scratch / "build.log"; }

  /// Links that leave the copy pass through here. It is a link to `/`, over
  /// which commands see a read-only mount where that is possible.
  Path outside() const { return Scratch / "gate/outside"; }
  Path readOnlyOutside() const { return Scratch / "read-only/outside"; }

  /// The same for the user's tree, whose data may be too large to copy.
  Path original() const { return Scratch / "gate/original"; }
  Path readOnlyOriginal() const { return Scratch / "read-only/original"; }

  /// The shim for `/usr/bin/cc` is `usr/bin/cc` in this folder.
  static constexpr std::string_view ShimsName = "amp-shims";
  Path shims() const { return Scratch / ShimsName; }
  /// What every shim calls. It takes the compiler as its first argument.
  Path launcher() const { return Scratch / AMP_LAUNCHER; }
  /// Preloaded in a build, for the compilers that are started past the shims.
  Path hook() const { return Scratch / "libamp-hook.so"; }
  /// Exists while a build runs.
  Path request() const { return Scratch / "request"; }
  /// Each shim leaves one here.
  Path records() const { return Scratch / "records"; }
  /// Exists once a build has precompiled a header.
  Path precompiledMark() const { return Scratch / "precompiled"; }
  Path harness() const { return Scratch / "libamp-harness.a"; }
  /// Objects that are good for this workspace alone.
  Path cache() const { return Scratch / "cache"; }
  /// A link to the cache that outlasts it. Our mounts would hide that with the
  /// user's tree, so they put a mount of it in the link's place.
  Path lastingCache() const { return Scratch / "gate/cache"; }
  Path mountedCache() const { return Scratch / "read-only/cache"; }
  /// What a run's programs append to.
  Path report() const { return Scratch / "report"; }
  Path cost() const { return Scratch / "cost"; }
  /// For the files of the workspace's users.
  Path spare() const { return Scratch / "spare"; }
  /// Our commands' TMPDIR.
  Path temporary() const { return Scratch / "tmp"; }
};

} // namespace amp
