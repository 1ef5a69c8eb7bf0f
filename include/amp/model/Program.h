// The project's code as plain data: what is declared, what is computed, and
// where each is spelled. Passes turn one Program into another, and the printer
// turns the difference into edits.
#pragma once

#include "amp/model/Library.h"
#include "amp/model/Site.h"
#include "amp/model/Table.h"

#include <llvm/ADT/SmallVector.h>

#include <map>
#include <optional>
#include <set>
#include <variant>
#include <vector>

namespace amp {

struct Decl;
struct Expr;
struct Function;
struct Record;
struct Stmt;

constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";

struct SourceFile {
  std::string Name; ///< From the root of the tree.
  std::string Text;
  std::vector<uint32_t> LineStarts;
  bool IsReadAsC = false;
  bool IsUnit = false; ///< It is compiled by itself, so no other file sees it.
  /// No patch can change it: the build makes it, or it lies outside the tree.
  bool IsReadOnly = false;

  std::string_view lineEnd() const;
};

/// Bytes of a project file. Without a file, it stands for text that no edit
/// can reach.
struct Span {
  Id<SourceFile> File;
  uint32_t Begin = 0;
  uint32_t End = 0;
  /// The index of the copied function that this is in; 0 for the text itself.
  uint32_t Copy = 0;

  explicit operator bool() const { return static_cast<bool>(File); }
  bool contains(const Span &Inner) const {
    return File == Inner.File && Begin <= Inner.Begin && Inner.End <= End;
  }
  auto operator<=>(const Span &) const = default;
};

enum class TypeKind : uint8_t {
  Other,
  Integer,
  Real,
  Pointer,
  Array,
  Container, ///< Of the standard library; also its iterators and pointers.
  Record,
};

/// The outermost shape of a type, and what lies under its pointers, arrays and
/// containers: at most one of `Real`, `Struct`, `Signature` and `IsVoid`.
struct Type {
  TypeKind Kind = TypeKind::Other;
  uint8_t Indirections = 0; ///< The pointers on the way down.
  Format Real = Format::None;
  bool IsVoid = false;
  Id<Record> Struct;
  Id<Function> Signature;
  // These describe the outermost shape alone.
  uint8_t Bits = 0; ///< Of an integer; 1 for a bool.
  bool IsSigned = false;
  bool IsVolatile = false; ///< Or atomic.
  bool IsConst = false;
  uint64_t Length = 0; ///< Of an array, if it is a constant.

  bool isReal() const { return Kind == TypeKind::Real; }
  bool holdsReals() const { return Real != Format::None; }
  bool isVoidPointer() const { return IsVoid && Indirections > 0; }
};

enum class SpellingKind : uint8_t {
  TypeName,     ///< `double`, or a typedef or macro that stands for it.
  Declarator,   ///< The comma in `double a, b`, where it can be split.
  ScanModifier, ///< The `l` of `%lf`, or the place for it.
  Datatype,     ///< `MPI_DOUBLE`.
};

/// A place where a format is chosen. Unless it is rewritten, it has the format
/// of its source: the typedef or macro that it names, or the declarator before
/// it. So one edit can serve many declarations.
struct Spelling {
  SpellingKind Kind = SpellingKind::TypeName;
  Span Where;
  Format Real = Format::None;
  Id<Spelling> Source;
  /// For a declarator, what stands around the type's name once it is split off.
  std::string Prefix, Suffix;
  /// Why it must keep its format, if it must.
  std::string Pin;
  /// Set by a pass: this place now names its format itself.
  bool IsRewritten = false;
};

enum class DeclKind : uint8_t {
  Local,
  Global,
  Parameter,
  Result,
  Field,
  TemplateParameter,
};

/// Something that holds a value, once for all units that declare it.
struct Decl {
  DeclKind Kind = DeclKind::Local;
  std::string Name;
  Type Ty;
  Span Where;
  Id<Function> Owner;
  /// One for each redeclaration. None if the type is deduced.
  llvm::SmallVector<Id<Spelling>, 1> Spellings;
  /// What the language requires to have the same format: an overridden
  /// parameter, or the template parameter that gives the type.
  llvm::SmallVector<Id<Decl>, 0> Ties;
  /// Why it must keep its format, if it must.
  std::string Pin;
  bool IsReference = false;
  bool IsRestrict = false;
  /// Its type is that of the value given to it: `auto`, or a template's `T`.
  bool IsDeduced = false;
  bool IsDefined = true;
  bool IsExternal = false;
  bool IsExported = false; ///< By a shared library.
  bool IsClockType = false;
  /// The user has asked for its group to change, or for nothing in particular.
  bool IsInScope = true;
};

struct Record {
  std::string Name;
  std::set<Id<Decl>> Fields;
  /// Its bases, and the records that its fields hold or point to.
  std::set<Id<Record>> Parts;
  /// Of a lambda or another function object.
  std::set<Id<Function>> CallOperators;
  bool IsUnion = false;
};

enum class ExprKind : uint8_t {
  Opaque, ///< Not understood: may do anything with its operands.
  Literal,
  Variable,
  FunctionName,
  Member,
  Index,
  Dereference,
  AddressOf,
  Unary,
  Binary,
  Assign, ///< With an operator if compound. `++x` has one operand.
  Conditional,
  Cast, ///< Written, or implied between kinds of pointer or to an integer.
  SizeOf,
  Call,
  Bind, ///< Gives its operand to a variable, field, parameter or result.
  List,
  New,
  ScanTarget, ///< An argument of scanf, with its conversion.
  Datatype,   ///< The argument of an MPI call that describes a buffer.
};

enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Negate,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Not,
  Comma,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Complement,
  Other,
};

/// As in the source, conversions to a real type are implied by the formats.
struct Expr {
  ExprKind Kind = ExprKind::Opaque;
  Operator Op = Operator::None;
  Type Ty;
  /// What an operator, comparison or math call computes in.
  Format Computed = Format::None;
  llvm::SmallVector<Id<Expr>, 2> Operands;
  Id<Decl> Referenced;
  Id<Function> Callee;
  Id<Function> Owner;
  Id<Spelling> Spelled;
  Type Measured; ///< By sizeof.
  std::optional<double> Constant;

  Span At;          ///< Its operator or last token, or the macro use around it.
  Span Whole;       ///< All of it, with its parentheses.
  Span Token;       ///< Where `Text` is written.
  std::string Text; ///< Of a literal, or the name in a call.
  /// If a macro's body spells its binary operator: its operands in that body.
  Span LeftInMacro, RightInMacro;
  SiteId Site = 0;
  /// Of a read. It also names the rounding switch of an operation or a call.
  SiteId LoadSite = 0;

  // Its effects, if it is an lvalue. One that is not read is used as a place:
  // assigned to, pointed at or bound to a reference.
  bool IsRead = false;
  bool IsWritten = false;
  bool IsPlace = false;

  /// A call that picks among overloads by the formats of its arguments.
  bool IsOverloaded = false;
  /// `DBL_EPSILON` or `numeric_limits<double>::max()`: a property of its
  /// format. `Text` names it.
  bool IsLimit = false;
  bool IsParenthesised = false;
  bool IsPostfix = false;
  /// A cast that a pass has put around its operand.
  bool IsInserted = false;

  bool isComparison() const {
    return Op >= Operator::Less && Op <= Operator::NotEqual;
  }
};

enum class StmtKind : uint8_t {
  Opaque,
  Block,
  Expression, ///< Also a declaration, whose value is a Bind.
  If,         ///< Children: then, else.
  Loop,       ///< Child: the body.
  DoLoop,
  Switch,
  Label,
  Return,
  Break,
  Continue,
  Goto,
};

/// An `if`, a loop or a `switch` stands last in a block of its own, after what
/// its head declares or starts.
struct Stmt {
  StmtKind Kind = StmtKind::Opaque;
  Span Whole;
  Id<Expr> Value; ///< Or the condition.
  Id<Expr> Step;
  llvm::SmallVector<Id<Stmt>, 2> Children;
  /// The variables of a declaration, also those that it gives no value.
  llvm::SmallVector<Id<Decl>, 0> Declared;
  /// Of an opaque statement that is an OpenMP directive: `parallel for`.
  std::string Directive;
};

struct Definition {
  Id<Stmt> Body;
  Span Extent;
  Span OpeningBrace;
};

/// The text of a prototype or a definition.
struct Declaration {
  Span Extent;
  Span Name;

  auto operator<=>(const Declaration &) const = default;
};

/// A function, or the signature behind function pointers of one type.
struct Function {
  std::string Name; ///< Qualified, without template arguments.
  Role Does = Role::Unknown;
  std::vector<Id<Decl>> Parameters;
  Id<Decl> Result;
  Id<Record> Class;
  /// Several if programs or configurations each define it.
  std::vector<Definition> Definitions;
  std::set<Id<Function>> Overriders;
  std::set<Declaration> Declarations;
  /// Its declarations can be written again under another name.
  bool IsCopyable = true;
  Id<Function> CopyOf;
  /// A copy that differs from its original and from earlier copies.
  bool IsPrinted = false;
  bool IsSignature = false;
  bool IsInScope = true;
  /// Not the project's, but compiled with it, so it adapts to changed structs.
  bool FollowsLayout = false;
  bool IsExternal = false;
  bool IsExported = false;
};

/// Text that `#if` hid from every unit, or a file that uses the project's
/// headers but was not compiled. It is known only by the names in it.
struct InactiveRegion {
  Span Where;
  /// The macros that its `#if` tests; none for a whole file.
  std::vector<std::string> Conditions;
  std::set<std::string> Names;
  std::set<std::string> Addressed; ///< Those after a `&`.
  /// For each name, the calls in whose arguments it stands.
  std::map<std::string, std::set<std::string>> PassedTo;
};

/// New text, or a part of the source with all that passes have changed in it.
using Piece = std::variant<std::string, Span>;

/// Replaces a span. One that quotes all of its span stands around the casts and
/// earlier rewrites there; any other stands inside them. Lines end in `\n`, and
/// the printer gives them the ends that the file or the macro needs.
struct Rewrite {
  Span Where;
  std::vector<Piece> Pieces;

  auto operator<=>(const Rewrite &) const = default;
};

/// A header that a patch adds. It gets the part of the library that is used.
struct SupportHeader {
  std::string Library;
  std::set<Span> Users;
};

/// What a pass says of one of its changes, for the report.
struct ChangeNote {
  Span Where;
  std::string Subject, Text;
  bool NeedsReview = false;
};

struct Program {
  Table<SourceFile> Files;
  Table<Spelling> Spellings;
  Table<Decl> Decls;
  Table<Record> Records;
  Table<Function> Functions;
  Table<Stmt> Stmts;
  Table<Expr> Exprs;
  std::vector<InactiveRegion> Inactive;
  /// The texts of expressions that must be left as they are.
  std::set<Span> Frozen;
  /// Texts in macros' bodies that also give a node whose `Whole` is elsewhere.
  /// A cast around one would change that node unseen.
  std::set<Span> Unwrappable;
  // Conversions that the build asks to be warned of, and so wants written.
  bool WarnsOnWidening = false;
  bool WarnsOnIntegerToFloat = false;
  /// Those that the project or its build defines.
  std::set<std::string> Macros;

  // What passes add.
  std::vector<Rewrite> Rewrites;
  std::map<std::string, SupportHeader> Headers; ///< By the name of the file.
  std::vector<ChangeNote> Notes;

  std::string_view textOf(const Span &Where) const;
  Location locate(const Span &Where) const;
  /// The white space at the start of the line in which it begins.
  std::string_view indentOf(const Span &Where) const;
  /// Whether it begins in a `#define`.
  bool isInMacroBody(const Span &Where) const;
  /// The type's name at the head of the declaration that a spelling is in.
  const Spelling &headOf(Id<Spelling> Spelled) const;
  /// As a person would say it: "`sum` in `mean`".
  std::string describe(Id<Decl> Described) const;
  Role roleOf(const Expr &Call) const {
    return Call.Kind == ExprKind::Call ? Functions[Call.Callee].Does
                                       : Role::Unknown;
  }
};

const char *keywordOf(Format Real);

/// `c` for `a::b::c`.
std::string lastNameOf(std::string_view Qualified);

SourceFile makeSourceFile(std::string Name, std::string Text);

} // namespace amp
