// Errors as affine forms, and the errors of all groups at one point of a run.
#pragma once

#include "amp/analysis/Groups.h"

#include <cmath>

namespace amp::fixed {

/// A sum of unknowns from -1 to 1, each with its weight. Where one rounding
/// reaches a value by two routes, the weights can cancel.
struct Affine {
  std::map<uint32_t, double> Weights;
  /// That of an unknown which nothing else shares.
  double Own = 0;

  double radius() const {
    double Radius = Own;
    for (auto [Unknown, Weight] : Weights)
      Radius += std::abs(Weight);
    return std::isnan(Radius) ? INFINITY : Radius;
  }
  void add(const Affine &More, double Times) {
    for (auto [Unknown, Weight] : More.Weights)
      Weights[Unknown] += Weight * Times;
    Own += Times == 0 ? 0 : More.Own * std::abs(Times);
  }
  bool operator==(const Affine &) const = default;
};

inline Affine upTo(double Radius) {
  return {.Own = std::isnan(Radius) ? INFINITY : Radius};
}

/// A float group has an entry once a fixed-point value has reached it.
using State = std::map<Id<Group>, Affine>;

inline void join(State &Into, const State &Other) {
  for (const auto &[Each, Error] : Other)
    if (Affine &Known = Into[Each]; Known != Error)
      Known = upTo(std::max(Known.radius(), Error.radius()));
  for (auto &[Each, Error] : Into)
    if (!Other.contains(Each))
      Error = upTo(Error.radius());
}

/// `From` plus so many times the way from there to `To`, without correlations.
inline State stretched(const State &From, const State &To, double Times) {
  State Far;
  for (const auto &[Each, Error] : To) {
    double Old = From.contains(Each) ? From.at(Each).radius() : 0;
    double New = Error.radius();
    Far[Each] =
        upTo(New > Old && !std::isinf(New) ? Old + Times * (New - Old) : New);
  }
  return Far;
}

inline bool covers(const State &Outer, const State &Inner) {
  return llvm::all_of(Inner, [&](const auto &Each) {
    return Each.second.radius() <=
           (Outer.contains(Each.first) ? Outer.at(Each.first).radius() : 0);
  });
}

} // namespace amp::fixed
