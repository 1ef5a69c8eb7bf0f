// A written cast to `void *` means what the implied one does.
#include <cstdio>
#include <cstring>

struct Node {
  double value; //> float value;
};

template <class T> void duplicate(T *to, const T *from, int count) {
  std::memcpy((void *)to, (const void *)from, sizeof(T) * count);
}

int main(int argc, char **) {
  Node nodes[2] = {{0.3 * argc}, {0.7 * argc}}; //> Node nodes[2] = {{0.3f * argc}, {0.7f * argc}};
  Node *rows[2] = {nodes, nodes + 1}, *copies[2];
  duplicate(copies, rows, 2);
  std::printf("%f\n", copies[0]->value * copies[1]->value);
}
