// The model's nodes live in tables and refer to each other by typed index, so
// a pass copies a program by value and ids mean the same in both.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <cstdint>
#include <deque>

namespace amp {

template <typename T> struct Id {
  uint32_t Index = UINT32_MAX;

  explicit operator bool() const { return Index != UINT32_MAX; }
  auto operator<=>(const Id &) const = default;
};

/// Holds a `Value` for each id of a `Key`. Adding keeps references valid.
template <typename Key, typename Value = Key> class Table {
public:
  Table() = default;
  /// A side table, with a default value for each row of another.
  template <typename Other>
  explicit Table(const Table<Key, Other> &Like) : Rows(Like.size()) {}

  Id<Key> add(Value Row) {
    Rows.push_back(std::move(Row));
    return {size() - 1};
  }
  Value &operator[](Id<Key> Row) { return Rows[Row.Index]; }
  const Value &operator[](Id<Key> Row) const { return Rows[Row.Index]; }

  uint32_t size() const { return Rows.size(); }
  auto ids() const {
    return llvm::map_range(llvm::seq<uint32_t>(0, size()),
                           [](uint32_t Index) { return Id<Key>{Index}; });
  }
  auto begin() const { return Rows.begin(); }
  auto end() const { return Rows.end(); }

private:
  std::deque<Value> Rows;
};

} // namespace amp
