#include "amp/emit/Shipped.h"
#include "amp/strategy/matmul/Kernels.h"

namespace amp::matmul {

std::string modelTuning() { return "v1"; }

Expected<std::string> tuningFor(const Compilation &) { return modelTuning(); }

Expected<std::string> kernelLibrary(std::string_view Tuning) {
  if (Tuning != modelTuning())
    return fail("'{}' is not a tuning of the matmul kernels", Tuning);
  std::string Text;
  for (const char *Name : {"views", "apart", "tables"})
    Text += shippedText(fmt::format("matmul/{}.h", Name));
  for (auto [Format, Item, Sum] : {std::array{"double", "double", "double"},
                                   std::array{"float", "float", "float"},
                                   std::array{"mixed", "float", "double"}})
    for (const char *Name : {"loops", "entry"})
      Text +=
          shippedText(fmt::format("matmul/{}.h", Name),
                      {{"FORMAT", Format}, {"ITEM_T", Item}, {"SUM_T", Sum}});
  return Text;
}

} // namespace amp::matmul
