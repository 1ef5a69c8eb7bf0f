// What we know of the C and C++ libraries. All else is unknown, and whatever
// it can reach keeps its type.
#pragma once

#include "amp/model/Site.h"

#include <llvm/ADT/StringRef.h>

namespace amp {

enum class Role : uint8_t {
  Unknown,
  Math,      ///< Has a form for each format: libm, `std::min`, twin overloads.
  AnyFormat, ///< Takes reals of any format: printf, `<<`, `>>`, isnan.
  Scan,      ///< The scanf family.
  Release,   ///< Takes memory without a size.
  Bytes,     ///< Allocates, copies or fills a number of bytes.
  Sort,      ///< qsort and bsearch.
  Thread,    ///< Hands a pointer to a function of the project.
  Container, ///< Works on the elements of a container, whatever their type.
  Reduce,    ///< Folds a range into the type of its initial value.
  Clock,
  Message, ///< An MPI call with buffers and their datatypes.
};

/// By the qualified name without template arguments or inline namespaces.
Role roleOfLibraryFunction(llvm::StringRef Name);

/// Whether the class template is one whose first argument is its element.
bool isContainerTemplate(llvm::StringRef Name);

/// Whether it only copies the numbers that it takes by reference.
bool copiesArguments(llvm::StringRef Name);

/// Whether it is one of libm's functions from reals to a real, in any format.
bool isLibm(llvm::StringRef Name);

/// `FLT_MAX` for `DBL_MAX` in float, and so on; empty if it is no such macro.
std::string limitNameIn(llvm::StringRef Macro, Format Real);

/// Names the MPI calls whose messages can meet this one's.
llvm::StringRef messageFamilyOf(llvm::StringRef Name);

/// `sqrtf` for `sqrt` in float, and so on.
std::string mathNameIn(llvm::StringRef Name, Format Real);

/// Whether the result in float is always the result in double, rounded.
bool isCorrectlyRounded(llvm::StringRef MathName);

} // namespace amp
