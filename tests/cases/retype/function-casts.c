// A cast of a function pointer pins only the arguments whose types it changes.
//! pinned Tree::span: function pointer
#include <stdio.h>

struct Point {
  double x; //> float x;
};
struct Index {
  int kind;
};
struct Tree {
  struct Index base;
  double span;
};
typedef double (*Query)(struct Index *, struct Point); //> typedef float (*Query)(struct Index *, struct Point);

static double query(struct Tree *tree, struct Point at) { //> static float query(struct Tree *tree, struct Point at) {
  return tree->base.kind * at.x;
}

int main(void) {
  struct Tree tree = {{3}, 0.5};
  struct Point at = {0.3}; //> struct Point at = {0.3f};
  Query ask = (Query)query;
  printf("%.9g\n", ask(&tree.base, at));
}
