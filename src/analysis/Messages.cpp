// An MPI buffer changes with its datatype. A message sent in one place is
// received in another, so all calls of one family that carry one format change
// together.
#include "Constraints.h"

namespace amp {

void constrainMessages(Constraints &Graph) {
  const Program &P = Graph.P;
  // Their callbacks and layouts are beyond the model.
  bool HasOwnKinds = llvm::any_of(P.Functions, [](const Function &F) {
    return F.Name == "MPI_Op_create" || F.Name == "MPI_Type_commit";
  });
  std::map<std::pair<llvm::StringRef, Format>, Id<Expr>> Families;
  for (const Expr &Call : P.Exprs) {
    if (P.roleOf(Call) != Role::Message)
      continue;
    auto Join = [&](Id<Expr> Node, Format Real) {
      auto Family = Families.try_emplace(
          {messageFamilyOf(P.Functions[Call.Callee].Name), Real}, Node);
      Graph.link(Node, Family.first->second);
    };
    std::vector<Id<Expr>> Buffers;
    for (Id<Expr> Operand : Call.Operands) {
      const Expr &Argument = P.Exprs[Operand];
      if (Argument.Ty.isVoidPointer())
        Buffers.push_back(Operand);
      if (Argument.Kind != ExprKind::Datatype)
        continue;
      if (Argument.Spelled)
        Join(Operand, P.Spellings[Argument.Spelled].Real);
      for (Id<Expr> Buffer : std::exchange(Buffers, {})) {
        const Expr &Given = P.Exprs[Buffer];
        const Type &Held = Given.Kind == ExprKind::Cast
                               ? P.Exprs[Given.Operands[0]].Ty
                               : Given.Ty;
        if (Held.Kind == TypeKind::Integer) // MPI_IN_PLACE
          continue;
        Graph.link(Buffer, Operand);
        if (Held.holdsReals())
          Join(Buffer, Held.Real);
        if (!Argument.Spelled || HasOwnKinds || Held.Struct)
          Graph.pin(Buffer, {"MPI carries it by a datatype or an operation "
                             "that we cannot keep in step",
                             Call.At});
      }
    }
  }
}

} // namespace amp
