// The program as equations between ranges, and their solution.
#pragma once

#include "amp/analysis/Range.h"

#include <functional>

namespace amp::ranges {

/// One value of the program, or a set of them.
struct Node {
  using Rule = std::function<Range(llvm::ArrayRef<Range>)>;

  llvm::SmallVector<Node *, 2> Inputs;
  /// Without one, it joins its inputs.
  Rule Gives;
  Range Limit;
  Range Value = Range::none();
  /// Later nodes may become its inputs. Each cycle has such a node.
  bool IsOpen = false;
  uint32_t Index = 0;
};

class Graph {
public:
  Node *add(llvm::ArrayRef<Node *> Inputs, Node::Rule Gives = nullptr);
  Node *constant(const Range &Value);
  Node *limited(Node *Input, const Range &Limit);
  Node *open(const Range &Limit = {});

  /// Gives each node its value. A node changes a bounded number of times.
  void solve();

private:
  std::deque<Node> Nodes;
};

} // namespace amp::ranges
