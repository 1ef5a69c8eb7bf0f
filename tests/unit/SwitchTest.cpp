// The rounding switches predict a candidate without building it. Here each
// prediction meets the code that is really retyped.
#include "Cases.h"
#include "amp/search/Switches.h"
#include "amp/strategy/precision/Precision.h"
#include "profile/Profiled.h"

#include <random>

namespace amp::test {
namespace {

constexpr std::string_view SwitchedProgram = R"(#include <math.h>
#include <stdio.h>
enum { N = 40 };
struct Body { double mass, speed; };
static struct Body bodies[N];
static double u[N], v[N], weights[N], waves[N];
static double dot(const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += a[i] * b[i];
  return sum;
}
static double limit(double x, double most) {
  return fabs(x) > most ? copysign(most, x) : x;
}
int main(void) {
  double rate = 0.3, energy = 0.1;
  for (int i = 0; i < N; i++) {
    u[i] = 1.0 / (i + 3);
    weights[i] = sqrt(i + 0.7);
    bodies[i].mass = 2.1 + i * 0.01;
  }
  for (int step = 0; step < 9; step++) {
    for (int i = 1; i < N - 1; i++)
      v[i] = u[i] + rate * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
    for (int i = 0; i < N; i++) {
      double force = limit(v[i] * weights[i] - 0.2, 0.09);
      bodies[i].speed += force / bodies[i].mass;
      energy += 0.5 * bodies[i].mass * bodies[i].speed * bodies[i].speed;
      u[i] = v[i] * 0.99 + 1e-3 * sqrt(energy);
    }
    rate *= 0.9;
  }
  for (int i = 0; i < N; i++)
    waves[i] = tanh(u[i]) * exp(weights[i]) * (0.1 * 0.3) + fma(u[i], v[i], rate);
  double last, copy = last = energy / 3, table[] = {0.77 * 0.9};
  printf("%a %a %a %a\n", u[7], bodies[9].speed, energy, dot(u, weights));
  printf("%a %a %a %a %a\n", table[0], waves[5], last, copy, u[3] > 9 ? rate : 0.1);
  return 0;
})";

/// Takes a global `x` to float, in a program that prints one number.
void checkWithFloatX(const std::string &Code) {
  Profiled Original({{"a.cpp", "#include <stdio.h>\ndouble x = 0.1;\n" + Code}},
                    "g++ a.cpp");
  Program P = extract(Original.Tree);
  Choices Chosen = {{"precision", "float", "a.cpp:2:8 x"}};
  SourceTexts Retyped = rewrite(P, Chosen);
  INFO(Retyped["a.cpp"]);
  Results Run = must(must(Perturber::create(Original.Space))
                         .run({"./a.out", RunMode::AsIs},
                              switchesFor(P, must(applyChoices(P, Chosen)))));
  CHECK(numbersPrintedBy(Retyped, "g++") ==
        std::vector{std::stod(Run.Streams["stdout"])});
}

} // namespace

TEST_CASE("the rounding switches give retyped code's results to the bit") {
  const SourceTexts Files = {{"main.c", std::string(SwitchedProgram)}};
  Profiled Original(Files, "gcc -O2 main.c -lm");
  Original.output();
  Program P = extract(Original.Tree);
  std::vector<Offer> Open =
      precision::propose({P, Original.profile()}, Direction::Faster).Open;
  REQUIRE(Open.size() >= 8);
  Perturber Tool = must(Perturber::create(Original.Space));

  std::mt19937 Random(4);
  std::set<std::vector<double>> Outcomes;
  constexpr unsigned Mixes = 24;
  for (unsigned Mix = 0; Mix < Mixes; ++Mix) {
    Choices Chosen;
    for (const Offer &Each : Open)
      if (Mix == 0 || Random() % 2) {
        Chosen.insert(Each.Chosen.begin(), Each.Chosen.end());
        if (Mix % 4 == 3)
          Chosen.insert(Each.Safeguards.begin(), Each.Safeguards.end());
      }
    SourceTexts Retyped = rewrite(P, Chosen);
    INFO(Retyped["main.c"]);
    std::vector<double> Real = numbersPrintedBy(Retyped, "gcc");
    Outcomes.insert(Real);

    std::string Printed =
        must(Tool.run({"./a.out", RunMode::AsIs},
                      switchesFor(P, must(applyChoices(P, Chosen)))))
            .Streams["stdout"];
    char *Rest = Printed.data();
    for (double Wanted : Real)
      CHECK(fmt::format("{:a}", std::strtod(Rest, &Rest)) ==
            fmt::format("{:a}", Wanted));
  }
  CHECK(Outcomes.size() > Mixes / 2);
}

TEST_CASE("a switch rounds a double that is passed by reference") {
  checkWithFloatX(
      R"(template <class T> auto same(const T &v) -> decltype(+v) { return v; }
int main() { printf("%a", same(x)); }
)");
}

TEST_CASE("a switch rounds a macro's argument that got a suffix") {
  checkWithFloatX(R"(#define MIX(a, b, t) (a) * (1 - (t)) + (b) * (t)
#define WIDE(v) ((Real)(v))
typedef double Real;
Real wide = 0.7, kept = MIX(wide, WIDE(wide), 0.5);
int main() { printf("%a", MIX(x, WIDE(wide / 2), 0.3) ); }
)");
}

TEST_CASE("a template's instance in float does not switch that in double") {
  Program P = extract(Folder({{"a.cpp", R"(
template <class T> T third(T x) { return x / 3; }
double both(float narrow, double wide) { return third(narrow) + third(wide); }
)"}}));
  CHECK(switchesFor(P, P).empty());
}

} // namespace amp::test
