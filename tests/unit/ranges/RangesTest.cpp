// In each snippet, `(void)` marks the expressions whose ranges are compared.
#include "amp/analysis/Ranges.h"
#include "Cases.h"

#include <llvm/ADT/StringExtras.h>

using namespace amp;
using namespace amp::test;

namespace {

constexpr const char *AnyReal = "[-inf, inf] -0 nan";
constexpr const char *AnyInt = "[-2147483648, 2147483647]";

std::vector<Range> marked(const Program &P, const Ranges &Found) {
  std::map<Span, Range> InOrder;
  for (const Expr &E : P.Exprs)
    if (E.Kind == ExprKind::Unary && E.Ty.IsVoid)
      InOrder[E.At] = Found.of(E.Operands[0]);
  return {llvm::make_second_range(InOrder).begin(),
          llvm::make_second_range(InOrder).end()};
}

std::string textOf(const std::vector<Range> &All) {
  return llvm::join(llvm::map_range(All, std::mem_fn(&Range::str)), "; ");
}

std::vector<Range> rangesIn(const std::string &Code, const char *File = "a.c",
                            const std::vector<std::string> &Flags = {}) {
  Program P = extract(Folder({{File, Code}}), Flags);
  return marked(P, Ranges(P));
}

std::string inC(const std::string &Code) { return textOf(rangesIn(Code)); }
std::string inCxx(const std::string &Code) {
  return textOf(rangesIn(Code, "a.cpp"));
}

Id<Decl> declNamed(const Program &P, const std::string &Name) {
  for (Id<Decl> Each : P.Decls.ids())
    if (P.Decls[Each].Name == Name)
      return Each;
  FAIL("no " << Name);
  return {};
}

} // namespace

// clang-format off
TEST_CASE("ranges follow arithmetic, with its rounding and special values") {
  CHECK(inC("void f(unsigned char c) { (void)(c * 2 - 1); (void)(c / 4.0); (void)(c >> 4); (void)(c % 10); (void)~c; }") == "[-1, 509]; [0, 63.75]; [0, 15]; [0, 9]; [-256, -1]");
  CHECK(inC("void f(float x, float *a) { (void)(x * x); (void)(a[1] * a[1]); (void)(a[0] * a[1]); }") == std::string("[0, inf] nan; [0, inf] nan; ") + AnyReal);
  CHECK(inC("void f(_Bool b) { (void)(b * -1.0); (void)(1.0 / b); (void)(b / (double)b); (void)-(float)b; }") == "[-1, 0] -0; [1, inf]; [0, inf] nan; [-1, 0] -0");
  CHECK(inC("void f(void) { (void)(1.0f / 3); }") == "[0.3333333134651184, 0.3333333432674408]");
  CHECK(inC("void f(_Bool b) { float x = 1e38f * (1 + 9 * b); (void)(x > 0 ? x : 1); (void)(x * 0); }") == "[1, inf]; [0, 0] nan");
}

TEST_CASE("ranges wrap around as integers do") {
  CHECK(inC("void f(unsigned char c) { unsigned char d = c + 1; signed char s = c; (void)d; (void)s; (void)(c - 1u); }") == "[0, 255]; [-128, 127]; [0, 4294967295]");
  CHECK(inC("void f(int i) { if (i > 0) (void)(i * 1103515245 + 12345); }") == AnyInt);
  CHECK(inC("void f(int i) { if (i < 10u) (void)i; }") == AnyInt);
  CHECK(inC("void f(double x) { (void)(int)x; if (x > -2.5 && x < 7.5) (void)(int)x; }") == std::string(AnyInt) + "; [-2, 7]");
  CHECK(inC("struct S { int b : 3; } s; int main(void) { (void)(s.b = 4); (void)s.b; }") == std::string(AnyInt) + "; " + AnyInt);
}

TEST_CASE("ranges learn from conditions, and mind NaN") {
  CHECK(inC("void f(double x) { if (x >= 1 && x <= 2) (void)x; if (!(x < 0)) (void)x; }") == "[1, 2]; [0, inf] -0 nan");
  CHECK(inC("void f(int i) { if (i < 0 || i > 9) return; (void)i; if (i) (void)i; else (void)i; }") == "[0, 9]; [1, 9]; [0, 0]");
  CHECK(inC("void exit(int); void f(double x) { if (!(__builtin_fabs(x) <= 3)) exit(1); (void)x; }") == "[-3, 3] -0");
  CHECK(inC("void f(float *a) { (void)(a[0] > 0 ? a[0] : 0); (void)(a[0] > 0 ? (a[0] = -1, a[0]) : 0); }") == std::string("[0, inf]; ") + AnyReal);
  CHECK(inC("void f(float x) { if (!__builtin_isnan(x)) (void)x; }") == "[-inf, inf] -0");
  CHECK(inC("void f(int i) { if (i++ < 5) (void)i; }") == AnyInt);
}

TEST_CASE("ranges bound loops and their sums") {
  CHECK(inC("void f(void) { int i; for (i = 0; i < 100; i++) for (int j = i; j >= 0; j--) (void)j; (void)i; }") == "[0, 99]; [100, 100]");
  CHECK(inC("void f(int n) { for (int i = 0; i <= n; i += 2) (void)i; }") == "[0, 2147483647]");
  CHECK(inC("float f(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s = s + a[i] * a[i]; (void)s; return s; }") == "[0, inf] nan");
  CHECK(inC("void f(unsigned char *a) { int s = 5; for (int i = 0; i < 10; i++) for (int j = 0; j < 10; j++) if (a[j]) s += a[i]; else s--; (void)s; }") == "[-95, 25505]");
  CHECK(inC("void f(void) { int n = 0; for (unsigned char c = 0; c < 255; c += 2) n++; (void)n; }") == AnyInt);
  CHECK(inC("void f(void) { int n = 1; do { n++; } while (0); (void)n; }") == "[2, 2]");

  auto Found = rangesIn("void f(signed char *a) { float s = 0, y = 0; for (int i = 0; i < 1000; i++) { s += a[i] / 128.f; y = y / 2 + a[i] / 128.f; } (void)s; (void)y; }");
  CHECK(Found[0].contains(-1000));
  CHECK(Range::between(-1001, 1001).contains(Found[0]));
  CHECK(Range::between(-2.01, 2.01).contains(Found[1]));
}

TEST_CASE("ranges cope with a nest of any depth") {
  std::string Loops;
  for (int Depth = 0; Depth < 30; ++Depth)
    Loops += fmt::format("for (int i{0} = 0; i{0} < 2; i{0}++) ", Depth);
  CHECK(inC("void f(void) { long n = 0; " + Loops + "n++; (void)n; }") == "[0, 1073741824]");
}

TEST_CASE("ranges tell which places cannot overlap") {
  Program P = extract(Folder(SourceTexts{{"a.c", "static void g(float *p, float *q, float *r) { *p = *q + *r; } int main(void) { float a[2] = {0}, b[1] = {0}; g(a, a + 1, b); }"}}));
  std::vector<Id<Expr>> Places;
  llvm::copy_if(P.Exprs.ids(), std::back_inserter(Places), [&](Id<Expr> Each) { return P.Exprs[Each].Kind == ExprKind::Dereference; });
  Ranges Proven(P);
  CHECK(!Proven.areApart(Places[0], Places[1]));
  CHECK(Proven.areApart(Places[0], Places[2]));
}

TEST_CASE("ranges follow goto and switch") {
  CHECK(inC("void f(int c) { int x = 1; switch (c) { case 0: x = 2; case 1: x += 10; break; default: x = 5; } (void)x; }") == "[1, 12]");
  CHECK(inC("void f(void) { int i = 0; again: (void)i; i++; if (i < 8) goto again; }") == "[0, 7]");
  CHECK(inC("void f(int c) { int x = -1; if (c) goto in; x = 1; for (int i = 0; i < 3; i++) { (void)x; in:; } }") == "[-1, 1]");
  CHECK(inC("void f(int c) { int x = -1; ({ if (c) goto out; }); x = 1; out: (void)x; }") == "[-1, 1]");
}

TEST_CASE("ranges cross calls whose sites are all known") {
  CHECK(inC("static int g(int n) { (void)n; return n + 1; } void f(void) { g(2); (void)g(7); }") == "[2, 7]; [3, 8]");
  CHECK(inC("int g(int n) { (void)n; return 0; } int main(void) { return g(2); }") == "[2, 2]");
  CHECK(inC("int g(int n) { (void)n; return 0; } int library(void) { return g(2); }") == AnyInt);
  CHECK(inC("static void g(int n) { (void)n; } void (*p)(int) = g; int main(void) { g(2); }") == AnyInt);
  CHECK(inC("static void g(int n) { (void)n; if (n > 0) g(n - 1); } int main(void) { g(9); }") == "[0, 9]");
  Program Old = extract(Folder(SourceTexts{{"a.c", "void g(); int main(void) { g(-1); }"}, {"b.c", "void g(int n) { (void)n; } void h(void) { g(2); }"}}));
  CHECK(textOf(marked(Old, Ranges(Old))) == AnyInt);
  CHECK(inCxx("static void g(int n = -4) { (void)n; } int main() { g(2); g(); }") == "[-4, 2]");
  CHECK(inCxx("struct B { virtual int g() { return 1; } }; struct D : B { int g() override { return -1; } }; void f(B &b) { (void)b.g(); }") == AnyInt);
  CHECK(inC("void f(double x, unsigned char c) { (void)__builtin_sqrt(x); (void)__builtin_sqrt(c + 1); (void)__builtin_exp(x); (void)__builtin_sin(c); (void)__builtin_fmax(x, 1); }") == "[0, inf] -0 nan; [1, 16]; [0, inf] nan; [-1, 1] -0; [1, inf] nan");
}

TEST_CASE("ranges summarise globals, fields and tables") {
  CHECK(inC("static int g = 3; void f(void) { g = 8; } void h(void) { (void)g; }") == "[3, 8]");
  CHECK(inC("int g = 3; void h(void) { (void)g; }") == AnyInt);
  CHECK(inC("void out(const float *); static const float t[3] = {1, 2, 4}, u[4] = {1, 2}; void f(int i) { out(t); (void)t[i]; (void)u[i]; }") == "[1, 4]; [0, 2]");
  CHECK(inC("static const unsigned char t[] = {-1, 3}; void f(int i) { (void)t[i]; }") == "[0, 255]");
  CHECK(inC("struct S { float w; }; static void set(struct S *s) { s->w = 2; } int main(void) { struct S s = {1}; set(&s); (void)s.w; }") == "[0, 2]");
  CHECK(inC("#include <stdlib.h>\nstatic void g(float *p) { (void)p[1]; } int main(void) { float *a = malloc(8), *b = malloc(8); a[1] = 3; b[1] = -1; g(a); free(a); }") == "[0, 3]");
}

TEST_CASE("ranges give up what unseen code may change") {
  CHECK(inC("void g(int *); void f(void) { int x = 1; g(&x); (void)x; }") == AnyInt);
  CHECK(inC("void f(void) { int x = 1, *p = &x; x = 2; *p = 7; (void)x; }") == "[1, 7]");
  CHECK(inC("void f(void) { volatile int x = 1; (void)(x + 0); }") == AnyInt);
  CHECK(inC("void f(void) { int x = 1; __asm__(\"\" : \"+r\"(x)); (void)x; }") == AnyInt);
  CHECK(inC("void f(void) { union { float x; int i; } u; u.x = 1; u.i = -1; (void)u.x; }") == AnyReal);
  CHECK(inC("void f(void) { float x = 1; int i = -1; __builtin_memcpy(&x, &i, 4); (void)x; }") == AnyReal);
  CHECK(inC("void f(void) { float x = 1; void *v = &x; *(char *)v = 3; (void)x; }") == AnyReal);
  CHECK(inC("void f(void) { struct { float x, y; } v = {1, 1}; (&v.x)[1] = -1; (void)v.y; }") == AnyReal);
  CHECK(inC("void g(void *); struct S { float w; }; void f(void) { struct { struct S in; } s = {{1}}; g(&s); (void)s.in.w; }") == AnyReal);
  CHECK(inC("#include <setjmp.h>\njmp_buf b; void f(void) { int x = 1; if (setjmp(b)) (void)x; x = -1; longjmp(b, 1); }") == "[-1, 1]");
  CHECK(inC("void f(void) { int n = 1; double a[n++]; (void)n; }") == AnyInt);
  CHECK(inC("void f(void) { int x = 1;\n#ifdef OTHER\nx = -1;\n#endif\n(void)x; }") == AnyInt);
  CHECK(inC("#ifdef LARGE\n#define N 99\n#else\n#define N 9\n#endif\n#define M (N + 1)\nvoid f(void) { (void)M; }") == AnyInt);
  CHECK(inCxx("void f() { int x = 1; int &r = x; r = -2; (void)+x; }") == "[-2, 1]");
  CHECK(inCxx("void f() { int x = 1; auto g = [&] { x = -2; }; x = 3; g(); (void)+x; }") == "[-2, 3]");
  CHECK(inCxx("void f() { int x = 1; auto g = [&] { (void)+x; }; x = 3; g(); }") == "[1, 3]");
  CHECK(inCxx("void g(); void f() { int x = 1; try { x = -1; g(); x = 1; } catch (int e) { (void)+x; (void)+e; } }") == std::string(AnyInt) + "; " + AnyInt);
  CHECK(textOf(rangesIn("void f(void) { int i, m = 5;\n#pragma omp parallel for reduction(min : m)\nfor (i = 0; i < 9; i++) { (void)i; (void)m; m = 3; } }", "a.c", {"-fopenmp"})) == std::string("[0, 8]; ") + AnyInt);
}

TEST_CASE("ranges within a region follow from what its guards check") {
  Program P = extract(Folder(SourceTexts{{"a.c",
      "static float at(const float *v, int i) { return v[i]; }\n"
      "void f(int n, float *a, float *out, float k) { int c = 0; float t = 0;\n"
      "  for (int i = 0; i < n; i++) { c++; (void)(at(a, i) * k); out[i] = 100; (void)t; (void)(t += a[i]); }\n"
      "  (void)c; }"}}));
  Ranges All(P);
  Id<Function> F = P.Decls[declNamed(P, "k")].Owner;
  Assumptions Given{.OnEntry = {{declNamed(P, "n"), Range::between(0, 8)}, {declNamed(P, "a"), Range::between(1, 2)}, {declNamed(P, "k"), Range::between(3, 4)}},
                    .Throughout = {{declNamed(P, "t"), Range::between(0, 5)}},
                    .AreDistinct = true};
  CHECK(textOf(marked(P, All.within(F, Given))) == "[3, 8]; [0, 5]; [1, 7]; [0, 8]");
  Given.AreDistinct = false;
  CHECK(marked(P, All.within(F, Given))[0].str() == "[3, 400]");

  Id<Stmt> Loop = *llvm::find_if(P.Stmts.ids(), [&](Id<Stmt> Each) { return P.Stmts[Each].Kind == StmtKind::Loop; });
  CHECK(All.mostTripsOf(Loop) == 2147483647);
  CHECK(All.within(Loop, Given).mostTripsOf(Loop) == 8);
  CHECK(marked(P, All)[0].str() == AnyReal);
}
// clang-format on
