#include "Fixture.h"

#include <future>
#include <sys/stat.h>

namespace amp::test {

TEST_CASE("files keep every byte") {
  Folder Tree;
  std::string Bytes("\xef\xbb\xbf a\r\n\0\xe9", 9);
  must(writeFile(Tree.path() / "new folder/a.c", Bytes));
  CHECK(Tree.read("new folder/a.c") == Bytes);
  CHECK(contains(failureOf(readFile(Tree.path() / "b.c")), "b.c"));
}

TEST_CASE("a pipe is written to, not replaced") {
  Folder Tree;
  Path Pipe = Tree.path() / "pipe";
  REQUIRE(mkfifo(Pipe.c_str(), 0600) == 0);
  auto Read =
      std::async([&] { return llvm::expectedToOptional(readFile(Pipe)); });
  must(writeFile(Pipe, "text"));
  REQUIRE(is_fifo(Pipe));
  CHECK(Read.get() == "text");
  must(writeFile("/dev/null", "text"));
}

TEST_CASE("a path is within a root only below it") {
  CHECK(pathWithin("/a/b", "/a/b/c/d.c") == "c/d.c");
  CHECK(!pathWithin("/a/b", "/a/bc/d.c"));
}

} // namespace amp::test
