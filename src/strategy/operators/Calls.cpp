#include "Calls.h"
#include "amp/emit/Shipped.h"

using llvm::StringRef;

namespace amp::operators {
namespace {

/// The comments and line breaks in the text between two operands.
std::string layoutIn(StringRef Gap) {
  std::string Kept;
  while (!Gap.empty()) {
    size_t Length = 1;
    if (Gap.starts_with("/*") || Gap.starts_with("//")) {
      Length = Gap[1] == '*' ? Gap.find("*/") + 2 : Gap.find_first_of("\r\n");
      Kept += (Kept.ends_with(' ') ? "" : " ") + Gap.take_front(Length).str();
    } else if (Gap.front() == '\n') {
      Length = Gap.find_first_not_of(" \t", 1);
      Kept += Gap.take_front(Length);
    }
    Gap = Gap.substr(Length);
  }
  std::erase(Kept, '\r');
  return Kept.ends_with("*/") ? Kept + ' ' : Kept;
}

/// Whether a prefix operator would take all of its text.
bool bindsTightly(const Program &P, const Argument &Given) {
  const Expr &E = P.Exprs[Given.Node];
  StringRef Text = P.textOf(Given.Text);
  if (Text.starts_with("(") && Text.find(')') == Text.size() - 1)
    return true;
  return !Text.starts_with("-") && !Text.starts_with("+") &&
         (E.IsParenthesised ||
          (E.Kind != ExprKind::Binary && E.Kind != ExprKind::Assign &&
           E.Kind != ExprKind::Conditional && E.Kind != ExprKind::Opaque &&
           E.Op != Operator::Other &&
           (!P.isInMacroBody(Given.Text) || Text.contains('(') ||
            llvm::isDigit(Text.front()))));
}

class Writer {
public:
  Writer(const Program &P, const Span &Where) : P(P), Made{Where} {}

  Writer &operator<<(Draft::Part Next) {
    Made.Parts.push_back(std::move(Next));
    return *this;
  }

  void operand(const Argument &Given) {
    if (bindsTightly(P, Given))
      *this << Given.Text;
    else
      *this << "(" << Given.Text << ")";
  }

  void open(const Use &Does) { *this << Draft::Callee{Does} << "("; }
  void close(const Use &Conversion) {
    *this << (Conversion.Which == Op::NotEqual ? ", 0)" : ")");
  }

  void argument(const Argument &Given, Format Real) {
    if (!Given.Node) {
      *this << std::to_string(Given.Number);
      return;
    }
    if (Given.IsNegated)
      *this << "-";
    if (Given.IsInverted)
      *this << (Real == Format::Float ? "1.0f / " : "1.0 / ");
    if (Given.Conversion) {
      open(*Given.Conversion);
      *this << Given.Text << ")";
      return;
    }
    // An integer has no -0, and may have no sign at all.
    const Expr &E = P.Exprs[Given.Node];
    if (Given.IsNegated && !E.Ty.isReal() &&
        !(E.Kind == ExprKind::Literal && E.Ty.IsSigned && E.Constant > 0.0 &&
          Given.Text == E.Token))
      *this << fmt::format("({})", keywordOf(Real));
    if (Given.IsNegated || Given.IsInverted)
      operand(Given);
    else
      *this << Given.Text;
  }

  /// The line breaks and comments between the operands stay between arguments.
  void arguments(llvm::ArrayRef<Argument> All, Format Real,
                 std::vector<Span> Operands = {}) {
    llvm::sort(Operands);
    std::vector<std::string> Gaps(std::max<size_t>(All.size(), 2) - 1);
    for (size_t Next = 1; Next < Operands.size(); ++Next)
      Gaps[std::min(Next, Gaps.size()) - 1] += layoutIn(P.textOf(
          {Operands[Next].File, Operands[Next - 1].End, Operands[Next].Begin}));
    for (auto [Position, Each] : llvm::enumerate(All)) {
      if (Position)
        *this << "," + (Gaps[Position - 1].empty() ? " " : Gaps[Position - 1]);
      argument(Each, Real);
    }
    if (All.size() == 1 && StringRef(Gaps[0]).contains('/'))
      *this << Gaps[0];
  }

  Draft take() { return std::move(Made); }

private:
  const Program &P;
  Draft Made;
};

/// The texts that a cover quotes or drops, but for the products that it opens.
std::vector<Span> operandsOf(const Cover &Made) {
  std::set<Span> Texts;
  for (const Argument &Each : Made.Arguments)
    if (Each.Node)
      Texts.insert(Each.Text);
  for (const Span &Operand : Made.At.Operands)
    if (llvm::none_of(Texts,
                      [&](const Span &Each) { return Operand.contains(Each); }))
      Texts.insert(Operand);
  // The line may break after `+=`; the call begins there.
  if (Made.As == Cover::Update)
    Texts.erase(Made.At.Operands[0]);
  return {Texts.begin(), Texts.end()};
}

} // namespace

Draft draftOf(const Program &P, Id<Expr> Node, const Cover &Made) {
  Writer Out(P, Made.At.Where);
  if (Made.As == Cover::Renamed)
    return (Out << Draft::Callee{Made.Does}).take();
  if (Made.As == Cover::Update) {
    Out << Draft::Callee{Made.Does, true} << "(&";
    Out.operand({P.Exprs[Node].Operands[0], Made.At.Operands[0]});
    Out << ", ";
  } else {
    if (Made.As == Cover::Store)
      Out << Made.At.Operands[0] << " = ";
    if (Made.Back)
      Out.open(*Made.Back);
    if (Made.GivesBool)
      Out << "bool(";
    Out.open(Made.Does);
  }
  Out.arguments(Made.Arguments, Made.Does.Real, operandsOf(Made));
  Out << (Made.GivesBool ? "))" : ")");
  if (Made.Back)
    Out.close(*Made.Back);
  return Out.take();
}

std::vector<Draft> draftsOf(const Program &P, const Pair &Made,
                            const std::array<std::string, 2> &Names) {
  Span First = P.Stmts[Made.Statements[Made.Earlier]].Whole;
  if (Made.Places) {
    Span Both = First;
    Both.End = P.Stmts[Made.Statements[1 - Made.Earlier]].Whole.End;
    Writer Out(P, Both);
    Out.open(Made.Does);
    Out.arguments(Made.Arguments, Made.Does.Real);
    for (const Span &Place : *Made.Places)
      Out << ", &" << Place;
    return {(Out << ")").take()};
  }

  std::string_view Indent = P.indentOf(First);
  std::string Break = P.locate(First).Column == Indent.size() + 1
                          ? "\n" + std::string(Indent)
                          : " ";
  First.End = First.Begin;
  Writer Out(P, First);
  Out << fmt::format("{} {}, {};{}", keywordOf(Made.Does.Real), Names[0],
                     Names[1], Break);
  Out.open(Made.Does);
  Out.arguments(Made.Arguments, Made.Does.Real);
  Out << fmt::format(", &{}, &{});{}", Names[0], Names[1], Break);
  std::vector<Draft> Drafts = {Out.take()};
  for (auto [Half, Name] : llvm::zip(Made.Plain, Names)) {
    Writer Value(P, Half.At.Where);
    if (Half.As == Cover::Store)
      Value << Half.At.Operands[0] << " = ";
    Drafts.push_back((Value << Name).take());
  }
  return Drafts;
}

Draft wrapperOf(const Program &P, const Span &Text, const Use &Conversion) {
  Writer Out(P, Text);
  Out.open(Conversion);
  Out << Text;
  Out.close(Conversion);
  return Out.take();
}

Rewrite finish(const Draft &Made, Form How) {
  Rewrite Done{Made.Where};
  for (const Draft::Part &Each : Made.Parts)
    if (const auto *Called = std::get_if<Draft::Callee>(&Each))
      Done.Pieces.emplace_back(
          functionName(Called->Does.Which, Called->Does.binary(), How) +
          (Called->Updates ? "_to" : ""));
    else if (const Span *Quoted = std::get_if<Span>(&Each))
      Done.Pieces.emplace_back(*Quoted);
    else
      Done.Pieces.emplace_back(std::get<std::string>(Each));
  return Done;
}

std::string libraryWithUpdates() {
  std::string Library = libraryText();
  for (const Binary &Format : {Binary32, Binary64})
    for (Form How : {Form::Inline, Form::Call})
      for (Op Which : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma}) {
        bool IsFused = Which == Op::Fma;
        std::string Text = shippedText(
            "selection/update.h",
            {{"REAL", std::string(Format.Type)},
             {"OPERATOR", functionName(Which, Format, How)},
             {"PARAMETERS",
              fmt::format(fmt::runtime(IsFused ? "{0} x, {0} y" : "{0} y"),
                          Format.Type)},
             {"ARGUMENTS", IsFused ? "x, y, *place" : "*place, y"}});
        // Without the file's own comment.
        Library += Text.substr(Text.find("*/") + 2);
      }
  return Library;
}

} // namespace amp::operators
