#include "instrument/Instrument.h"

#include "amp/profile/Manifest.h"
#include "instrument/Weaver.h"
#include "parse/Parse.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Program.h>

using namespace clang;

namespace amp {
namespace {

/// Finds the code that stands outside functions, and the functions themselves.
/// The weaver finds what is inside them.
class TopLevel : public RecursiveASTVisitor<TopLevel> {
public:
  explicit TopLevel(SourceMap &Map) : Map(Map) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool TraverseStmt(Stmt *) { return true; }
  bool TraverseTypeLoc(TypeLoc) { return true; }
  bool TraverseDecl(Decl *Node) {
    if (!Node || isa<TranslationUnitDecl>(Node) ||
        Map.inProject(Node->getLocation()))
      return RecursiveASTVisitor::TraverseDecl(Node);
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl *Function) {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isDependentContext() && !Function->isDefaulted())
      Functions[Function->getBody()->getBeginLoc()].insert(Function);
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (Parameter->hasInit())
        Defaults.push_back(Parameter->getInit());
    return true;
  }

  bool VisitFieldDecl(FieldDecl *Field) {
    if (const Expr *Initial = Field->getInClassInitializer())
      Defaults.push_back(Initial);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) {
    if (!Variable->isFileVarDecl() || !Variable->hasInit() ||
        Variable->isTemplated())
      return true;
    Globals.insert(Variable);
    return true;
  }

  /// By where their body is spelled.
  llvm::MapVector<SourceLocation, llvm::SetVector<const FunctionDecl *>>
      Functions;
  llvm::SetVector<const VarDecl *> Globals;
  std::vector<const Expr *> Defaults;

private:
  SourceMap &Map;
};

/// Inlined code is several times dearer to compile than a call, so only each
/// function's deepest loops get it, within a budget that follows the unit's
/// size.
bool chooseInlinedLoops(Survey &Found, size_t Tokens) {
  std::vector<Survey::Loop *> Loops;
  for (Survey::Loop &Loop : llvm::make_second_range(Found.Loops))
    if (Loop.Cost && Loop.IsInnermost)
      Loops.push_back(&Loop);
  llvm::sort(Loops, [](const auto *A, const auto *B) {
    return std::tie(B->Depth, A->Cost, A->Token) <
           std::tie(A->Depth, B->Cost, B->Token);
  });
  size_t Budget = 64 + Tokens / 200;
  bool Any = false;
  std::map<SourceLocation, unsigned> Deepest;
  for (Survey::Loop *Loop : Loops)
    if (Deepest.emplace(Loop->Function, Loop->Depth).first->second ==
            Loop->Depth &&
        Loop->Cost <= Budget) {
      Budget -= Loop->Cost;
      Any = Loop->IsInlined = true;
    }
  return Any;
}

/// Clang was given the source by its absolute path; __FILE__ must not show it.
std::string nameAsSeen(StringRef File, const Compilation &Unit) {
  StringRef Typed = Unit.SourceAsTyped;
  if (Typed.empty() ||
      !File.consume_front(Unit.Source.parent_path().string() + '/'))
    return File.str();
  return (Typed.take_front(Typed.rfind('/') + 1) + File).str();
}

bool readsAsGcc(const CompilerInstance &Compiler) {
  return llvm::none_of(Compiler.getPreprocessorOpts().Macros, [](auto &Macro) {
    return StringRef(Macro.first).contains("__clang__");
  });
}

/// None of these changes what the program computes, contraction aside.
std::vector<std::string> flagsFor(CompilerInstance &Compiler, size_t Sites,
                                  bool HasInlinedLoops) {
  // Error terms need every rounding to take place as written.
  std::vector<std::string> Flags = {"-w", "-g0", "-fno-fast-math",
                                    "-ffp-contract=off"};
  // Higher levels gain little among so many calls, and take long over them.
  if (Compiler.getLangOpts().Optimize && Sites > 300)
    Flags.push_back("-O1");
  // AVX's encoding saves a sixth of the instructions. The system's headers must
  // not see it, or they would choose other code.
  if (HasInlinedLoops && hostHasFma()) {
    Flags.push_back("-mavx");
    for (std::string Macro :
         {"__AVX__", "__SSE3__", "__SSSE3__", "__SSE4_1__", "__SSE4_2__",
          "__POPCNT__", "__CRC32__", "__XSAVE__"})
      if (!Compiler.getPreprocessor().isMacroDefined(Macro))
        Flags.push_back("-U" + Macro);
  }
  return Flags;
}

struct Woven {
  std::string Text;
  Profile Manifest;
  size_t Loads = 0;
  bool HasInlinedLoops = false;
  /// Those that the command line defines.
  std::vector<std::string> Macros;
  std::vector<std::string> Flags;
  std::string Defect;
};

class WeaveAction : public ASTFrontendAction {
public:
  WeaveAction(const Compilation &Unit, const Path &Root,
              const InstrumentSettings &Settings, Woven &Result)
      : Unit(Unit), Root(Root), Settings(Settings), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Map.emplace(Compiler.getSourceManager(), Root);
    auto NameOf = [this](StringRef File) { return nameAsSeen(File, Unit); };
    recordTokens(Compiler.getPreprocessor(), *Map, readsAsGcc(Compiler), NameOf,
                 List);
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Result.Defect = List.Defect;
    Result.Manifest.Sources = List.Sources;
    if (Compiler.getDiagnosticClient().getNumErrors() || List.Tokens.empty())
      return;
    for (const auto &[Macro, IsUndefined] :
         Compiler.getPreprocessorOpts().Macros)
      Result.Macros.push_back(Macro.substr(0, Macro.find_first_of("=(")));

    TopLevel Code(*Map);
    Code.TraverseAST(Compiler.getASTContext());
    Survey Found;
    weave(Code, Found);
    if (Compiler.getLangOpts().Optimize && !Settings.Limbs &&
        !Settings.Perturbs)
      Result.HasInlinedLoops = chooseInlinedLoops(Found, List.Tokens.size());
    Weaver Final = weave(Code, Found);

    Result.Text = List.Tokens.front().Marker +
                  Final.Edits.text({0, unsigned(List.Tokens.size() - 1)}) +
                  '\n';
    Result.Flags =
        flagsFor(Compiler, Final.Sites.size(), Result.HasInlinedLoops);
    Result.Loads = Final.Loads.size();
    Result.Manifest.Sites = std::move(Final.Sites);
    llvm::append_range(Result.Manifest.Sites, Final.Loads);
    Result.Manifest.Uninstrumented.assign(Final.Native.begin(),
                                          Final.Native.end());
  }

  Weaver weave(const TopLevel &Code, Survey &Found) {
    CompilerInstance &Compiler = getCompilerInstance();
    Weaver Pass(Compiler.getSema(), Compiler.getASTContext(), *Map, List,
                {readsAsGcc(Compiler), Settings.Perturbs,
                 Settings.ExactHistograms && !Settings.Limbs,
                 Settings.RecordsReads},
                Found);
    for (const auto &[Place, Instances] : Code.Functions)
      Pass.function(Instances.getArrayRef());
    for (const VarDecl *Global : Code.Globals)
      Pass.global(*Global);
    for (const Expr *Default : Code.Defaults)
      if (Default->isValueDependent() ||
          !Default->isEvaluatable(Compiler.getASTContext()))
        Pass.leaveNative(Default, "it is a default value");
    return Pass;
  }

  const Compilation &Unit;
  const Path &Root;
  const InstrumentSettings &Settings;
  Woven &Result;
  std::optional<SourceMap> Map;
  TokenList List;
};

/// Includes the runtime's header, out of reach of macros such as -DSize=8.
std::string prologue(const Woven &Unit, const InstrumentSettings &Settings,
                     unsigned FirstTag) {
  std::string Text = fmt::format(
      "#define AMP_FIRST_TAG {}u\n#define AMP_UNIT {}, AMP_FIRST_TAG, {}, {}\n",
      FirstTag, stringLiteral(Settings.runFile().string()),
      Unit.Manifest.Sites.size() - Unit.Loads, Unit.Loads);
  if (Settings.Limbs)
    Text += fmt::format("#define AMP_LIMBS {}\n", Settings.Limbs);
  if (hostHasFma())
    Text += "#define AMP_HAS_FMA\n";
  for (const std::string &Macro : Unit.Macros)
    Text += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", Macro);
  Text += fmt::format("#include \"{}\"\n",
                      (resourcePath("profiler") /
                       (Unit.HasInlinedLoops ? "Inline.h" : "Interface.h"))
                          .string());
  for (const std::string &Macro : Unit.Macros)
    Text += fmt::format("#pragma pop_macro(\"{}\")\n", Macro);
  return Text;
}

/// The first line that reports an error, with its place.
std::string firstError(StringRef Messages) {
  size_t Start = Messages.find("error: ");
  if (Start == StringRef::npos)
    return Messages.split('\n').first.str();
  StringRef Place = Messages.slice(Messages.rfind('\n', Start) + 1, Start);
  return (Place + Messages.substr(Start + 7).split('\n').first).str();
}

/// What the user's compiler objects to; empty if nothing.
Expected<std::string> objection(const Compilation &Unit,
                                const Replacement &Code, const Path &Stem) {
  std::string Source = Stem.string() + (Unit.IsCxx ? ".cpp" : ".c");
  std::string Object = Stem.string() + ".o", Log = Stem.string() + ".log";
  AMP_CHECK(writeFile(Source, Code.Text));
  std::vector<StringRef> Command = {Unit.Compiler.native()};
  for (size_t I = 0; I < Unit.Flags.size(); ++I)
    if (Unit.Flags[I] == "-include" || Unit.Flags[I] == "-imacros")
      ++I;
    else
      Command.push_back(Unit.Flags[I]);
  llvm::append_range(Command, Code.ExtraFlags);
  Command.insert(Command.end(), {"-c", Source, "-o", Object});
  if (llvm::sys::ExecuteAndWait(Command[0], Command, std::nullopt,
                                {StringRef(), Log, Log}) == 0)
    return "";
  return "its compiler refuses the instrumented copy: " +
         firstError(AMP_TRY(readFile(Log)));
}

} // namespace

Expected<std::optional<Replacement>>
instrumentUnit(const Compilation &Unit, const Path &Root,
               const std::string &Encoded) {
  InstrumentSettings Settings = InstrumentSettings::decode(Encoded);
  std::optional<std::string> Name = pathWithin(Root, Unit.Source);
  Woven Result;
  if (!Name)
    Result.Defect = "it lies outside the project";
  else if (Error Failure = parseUnit(
               Unit, Root,
               std::make_unique<WeaveAction>(Unit, Root, Settings, Result)))
    Result.Defect =
        "Clang cannot parse it: " + firstError(toString(std::move(Failure)));

  unsigned FirstTag =
      AMP_TRY(reserveTags(Settings, Result.Manifest.Sites.size()));
  Replacement Code = {prologue(Result, Settings, FirstTag) + Result.Text,
                      Result.Flags, true};
  if (Result.Defect.empty() && Settings.Careful)
    Result.Defect = AMP_TRY(
        objection(Unit, Code, Settings.Folder / std::to_string(FirstTag)));
  if (!Result.Defect.empty()) {
    Location Start = {Name.value_or(Unit.Source.string()), 1, 1};
    Result.Manifest.Sites.clear();
    Result.Manifest.Uninstrumented = {
        {Start, "the whole file, as " + Result.Defect}};
  }
  AMP_CHECK(writeManifest(Settings, FirstTag, Result.Manifest));
  if (!Result.Defect.empty())
    return std::nullopt;
  return Code;
}

} // namespace amp
