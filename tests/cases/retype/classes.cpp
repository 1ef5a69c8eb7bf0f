//! pinned kept: `std::map
//! leave wide
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area(double scale) const = 0; //> virtual float area(float scale) const = 0;
};
struct Disc : Shape {
  double radius = 0.3; //> float radius = 0.3f;
  double area(double scale) const override { //> float area(float scale) const override {
    return scale * radius * radius;
  }
};

template <typename T> struct Pair {
  T first, second;
  T sum() const { return first + second; }
};

static void bump(double &x) { x += 0.1; } //> static void bump(float &x) { x += 0.1f; }

int main() {
  double wide = 0.7;
  Disc disc;
  const Shape &shape = disc;
  std::array<double, 2> corner = {0.1, wide}; //> std::array<float, 2> corner = {0.1f, static_cast<float>(wide)};
  auto cells = std::make_unique<double[]>(2); //> auto cells = std::make_unique<float[]>(2);
  auto gain = std::make_shared<double>(0.3); //> auto gain = std::make_shared<float>(0.3f);
  double *raw = new double[2](); //> float *raw = new float[2]();
  std::vector<std::vector<double>> grid(2, std::vector<double>(2, 0.3)); //> std::vector<std::vector<float>> grid(2, std::vector<float>(2, 0.3f));
  Pair<double> pair{0.1, 0.2}; //> Pair<float> pair{0.1f, 0.2f};
  std::map<int, double> table = {{1, 0.1}};
  double &kept = table[1];
  std::istringstream("0.9") >> raw[1];
  bump(cells[1]);
  bump(*gain);
  grid[1].push_back(wide); //> grid[1].push_back(static_cast<float>(wide));
  auto scaled = [&](double x) { return x * corner[1]; }; //> auto scaled = [&](float x) { return x * corner[1]; };
  std::printf("%.9g %.9g %.9g %.9g\n", shape.area(raw[1]), scaled(cells[1]),
              grid[1].back() + pair.sum(), kept + *gain);
  delete[] raw;
}
