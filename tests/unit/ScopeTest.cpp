#include "amp/strategy/scope/Scope.h"
#include "Cases.h"
#include "amp/strategy/precision/Precision.h"

namespace amp::test {
namespace {

const SourceTexts Files = {
    {"real.h", "typedef double Real;\nextern Real a[2], b[2];\n"
               "extern double c[2];\n"},
    {"new.c",
     "#include \"real.h\"\nReal a[2];\ndouble c[2];\n"
     "void f(void) { Real x = a[0]; a[1] = x * 0.1; }\n"
     "#if defined(GPU) || FAST > 1\nvoid h(void) { upload(c); }\n#endif\n"},
    {"old.c", "#include \"real.h\"\nReal b[2];\n"
              "void g(void) { b[1] = b[0] * 0.1; }\n"}};

/// The declarations that go to float within the scope, and the files edited.
std::string lowered(const Choices &Scope) {
  Program P = must(applyChoices(extract(Folder(Files)), Scope));
  Choices Chosen = Scope;
  for (Offer &Each : precision::propose({P, Profile()}, Direction::Faster).Open)
    Chosen.merge(Each.Chosen);
  std::set<std::string> Names;
  for (const Decl &D : must(applyChoices(P, Chosen)).Decls)
    if (D.Ty.Real == Format::Float)
      Names.insert(D.Name);
  // A plan holds its scope, so it needs no options to give the same patch.
  for (const auto &[Name, Text] : rewrite(extract(Folder(Files)), Chosen))
    if (Text != Files.at(Name))
      Names.insert(Name);
  return fmt::to_string(fmt::join(Names, " "));
}

} // namespace

TEST_CASE("the option --keep holds a file, a function or a variable") {
  using scope::choicesFor;
  CHECK(lowered({}) == "a b new.c old.c real.h x");
  CHECK(lowered(choicesFor({"old.*"}, {}, {})) == "a new.c real.h x");
  CHECK(lowered(choicesFor({"f"}, {}, {})) == "b old.c real.h");
  CHECK(lowered(choicesFor({"f::x"}, {}, {})) == "a b new.c old.c real.h");
}

TEST_CASE("the option --only admits what a function or file works on") {
  using scope::choicesFor;
  CHECK(lowered(choicesFor({}, {"g"}, {})) == "b old.c real.h");
  CHECK(lowered(choicesFor({}, {"x"}, {})) == "new.c x");
}

TEST_CASE("the option --unused frees what inactive code pins") {
  CHECK(contains(lowered(scope::choicesFor({}, {}, {"FAST"})), " c "));
}

TEST_CASE("a glob to keep that matches nothing is an error") {
  CHECK(contains(failureOf(applyChoices(extract(Folder(Files)),
                                        scope::choicesFor({"typo"}, {}, {}))),
                 "--keep 'typo' matches no"));
}

} // namespace amp::test
