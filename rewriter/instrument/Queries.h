// Questions about the AST that instrumenting asks.
#pragma once

#include "amp/model/Site.h"

#include <clang/AST/ExprCXX.h>

namespace clang {
class Sema;
} // namespace clang

namespace amp {

/// Long double, half and complex types are `Wider`: they have no shadows.
Format formatOfType(clang::QualType Type);
bool isReal(clang::QualType Type);

/// Whether a statement computes with floating-point values when it runs.
bool hasArithmetic(const clang::Stmt *Code);

/// Where an object that is copied bit by bit holds reals, as amp_send reads it.
/// Empty if it holds none; absent if they are too many to send.
std::optional<std::string> layoutOf(clang::QualType Type,
                                    const clang::ASTContext &Context);

/// A number as written, less the value that the program has for it.
struct ConstantError {
  double Error = 0, Rest = 0;
};

/// For a number with only signs and casts around it, and for arithmetic on such
/// numbers that even float does exactly. Neither is a site.
bool isLiteral(const clang::Expr &Node, const clang::ASTContext &Context);
/// For literals, and arithmetic on them and on constants.
std::optional<ConstantError> constantError(const clang::Expr &Node,
                                           const clang::ASTContext &Context);

struct Preset {
  uint64_t Offset;
  Format Native;
  ConstantError Error;
};

/// The constants in an initialiser that had to be rounded.
std::vector<Preset> presetsOf(const clang::Expr &Initialiser,
                              const clang::ASTContext &Context);

/// Whether the function comes with the system or the compiler.
bool isLibrary(const clang::FunctionDecl &Function);
/// The name of such a function, without "__builtin_"; otherwise empty.
llvm::StringRef libraryName(const clang::CallExpr &Call);

/// The position in Functions.def of the libm function that is called.
std::optional<unsigned> libmFunction(const clang::CallExpr &Call);
llvm::StringRef libmName(unsigned Function);

/// Constant expressions that tell a template's instances apart from inside its
/// body, with their values in this instance.
using Signature = std::map<std::string, int64_t>;
Signature signatureOf(const clang::FunctionDecl &Instance,
                      clang::Sema &Analysis);

} // namespace amp
