// Numbers with no word between them are a row. The rows at one place in lines
// that read alike, under one heading, are a table. A narrow table has a field
// for each column. A wide one is an array, but is cut where the size of its
// columns jumps, so that a large column never hides a small one.

#include "Fields.h"
#include "amp/support/Files.h"

#include <fmt/format.h>

#include <cmath>
#include <span>
#include <unordered_map>

using llvm::StringRef;

namespace amp {
namespace {

using Tokens = std::span<const OutputToken>;

/// Up to this many columns, each is a quantity of its own.
constexpr size_t MaxNarrowWidth = 8;
/// Beyond this many, columns are positions in space, which vary smoothly.
constexpr size_t MaxRecordWidth = 32;
/// In binades, between the typical sizes of two columns.
constexpr double MaxScaleGap = 5;

/// Of all tables together.
constexpr size_t MaxCells = 16 * MaxFields;

/// The reals, or the integers, of one column.
struct Cell {
  double SumOfExponents = 0;
  size_t NonZero = 0;
  uint32_t Field = NoField;
};

struct Table {
  std::string Label;
  std::vector<std::string> Header;
  size_t Rows = 0;
  /// Indices of cells, by column; `NoField` where there is none.
  std::vector<uint32_t> Reals, Integers;

  size_t width() const { return Reals.size(); }
};

bool isWord(const OutputToken &Each) { return Each.Type == OutputToken::Word; }

/// The text from the first word to the last, with single spaces.
std::string labelOf(Tokens Part) {
  auto First = llvm::find_if(Part, isWord);
  if (First == Part.end())
    return "";
  auto Last = llvm::find_if(llvm::reverse(Part), isWord);
  StringRef Text(First->Text.data(), Last->Text.end() - First->Text.begin());
  llvm::SmallVector<StringRef> Parts;
  llvm::SplitString(Text.take_front(200), Parts);
  std::string Label = llvm::join(Parts, " ");
  for (StringRef Pair : {"()", "[]"})
    if (StringRef(Label).count(Pair[0]) > StringRef(Label).count(Pair[1]))
      Label += Pair[1];
  return Label;
}

std::vector<std::string> headerOf(StringRef Line) {
  Line = Line.ltrim("#% ");
  bool HasSeparators = Line.find_first_of(",;|\t") != Line.npos;
  llvm::SmallVector<StringRef> Parts;
  llvm::SplitString(Line, Parts, HasSeparators ? ",;|\t" : " ");
  std::vector<std::string> Names;
  for (StringRef Part : Parts)
    Names.push_back(Part.trim(" \"").str());
  return Names;
}

/// A line as stretches of words and rows, in turn. The last row may be empty.
struct Stretch {
  Tokens Words, Row;
};

std::vector<Stretch> stretchesOf(Tokens Line) {
  std::vector<Stretch> Stretches;
  for (auto At = Line.begin(); At != Line.end();) {
    auto Row =
        std::find_if(At, Line.end(), std::mem_fn(&OutputToken::isNumber));
    auto End = std::find_if(Row, Line.end(), isWord);
    Stretches.push_back({{At, Row}, {Row, End}});
    At = End;
  }
  return Stretches;
}

/// What lines that read alike have in common.
std::string skeletonOf(const std::vector<Stretch> &Line) {
  std::string Skeleton;
  for (const Stretch &Each : Line) {
    for (const OutputToken &Word : Each.Words)
      Skeleton.append(Word.Text).push_back(' ');
    Skeleton += '#';
  }
  return Skeleton;
}

class Grouper {
public:
  void addLine(const LineReader &Reader);
  FieldMap finish();
  bool isFull() const {
    return Tables.size() > MaxFields || Cells.size() > MaxCells;
  }

private:
  size_t tableFor(const std::string &Key, const std::string &Label);
  size_t addRow(size_t Index, Tokens Row, uint32_t *Slots);
  void addFields(const Table &From, bool Reals);
  std::vector<size_t> cutsOf(const Table &From, bool Reals) const;

  std::vector<Table> Tables;
  std::unordered_map<std::string, size_t> TableByKey;
  std::vector<Cell> Cells;
  /// Until `finish`, `FieldOf` holds cells.
  FieldMap Map;

  /// The digest of the skeleton of the last line with words and no reals.
  std::string Heading;
  /// What lines without words belong to: the last line with some.
  struct {
    std::string Key, Label;
    std::string_view Header;
    std::optional<size_t> Index;
  } Block;
};

size_t Grouper::tableFor(const std::string &Key, const std::string &Label) {
  auto [Known, IsNew] = TableByKey.try_emplace(Key, Tables.size());
  if (IsNew)
    Tables.push_back({Label});
  return Known->second;
}

/// Gives the number of columns.
size_t Grouper::addRow(size_t Index, Tokens Row, uint32_t *Slots) {
  Table &Into = Tables[Index];
  ++Into.Rows;
  size_t Column = 0;
  for (const OutputToken &Each : Row) {
    uint32_t &Slot = *Slots++;
    if (!Each.isNumber())
      continue;
    if (Column == Into.width()) {
      Into.Reals.push_back(NoField);
      Into.Integers.push_back(NoField);
    }
    uint32_t &Id =
        (Each.Type == OutputToken::Real ? Into.Reals : Into.Integers)[Column++];
    if (Id == NoField) {
      Id = Cells.size();
      Cells.emplace_back();
    }
    Slot = Id;
    if (Each.Value != 0 && std::isfinite(Each.Value)) {
      Cells[Id].SumOfExponents += std::ilogb(Each.Value);
      ++Cells[Id].NonZero;
    }
  }
  return Column;
}

void Grouper::addLine(const LineReader &Reader) {
  Tokens Line = Reader.tokens();
  Map.FieldOf.resize(Reader.firstIndex() + Line.size(), NoField);
  uint32_t *Slots = &Map.FieldOf[Reader.firstIndex()];
  if (llvm::none_of(Line, isWord)) {
    if (!Block.Index) {
      Block.Index = tableFor(Block.Key, Block.Label);
      Tables[*Block.Index].Header = headerOf(Block.Header);
    }
    addRow(*Block.Index, Line, Slots);
    return;
  }

  std::vector<Stretch> Stretches = stretchesOf(Line);
  std::string Skeleton = skeletonOf(Stretches);
  bool HasReals = llvm::any_of(Line, [](const OutputToken &Each) {
    return Each.Type == OutputToken::Real;
  });
  if (!HasReals)
    Heading = digestOf(Skeleton);
  std::string Key = digestOf(Heading + '\n' + Skeleton);
  Block = {Key, labelOf(Stretches.front().Words),
           HasReals ? "" : Reader.text()};
  for (const auto &[Place, Each] : llvm::enumerate(Stretches)) {
    if (Each.Row.empty())
      continue;
    // As in "1.5 seconds", the name may follow.
    std::string Label = labelOf(Each.Words);
    if (Label.empty())
      Label = labelOf(Stretches[Place + 1].Words);
    size_t Index = tableFor(fmt::format("{} {}", Key, Place), Label);
    size_t Width =
        addRow(Index, Each.Row, Slots + (Each.Row.data() - Line.data()));
    // An array may begin on the line of its name, and even run into it.
    bool RunsIn = !Each.Words.empty() && isWord(Each.Words.back()) &&
                  Each.Words.back().Text.end() == Each.Row[0].Text.begin();
    if (Place + 1 == Stretches.size() && (Width > MaxNarrowWidth || RunsIn))
      Block.Index = Index;
  }
}

/// The columns at which a field begins, and lastly the width.
std::vector<size_t> Grouper::cutsOf(const Table &From, bool Reals) const {
  size_t Width = From.width();
  bool ByColumn = Width <= MaxNarrowWidth || From.Header.size() == Width;
  bool IsRecord = Width <= MaxRecordWidth;
  // A few rows do not show how large a column is.
  bool ByScale = Reals && (IsRecord || From.Rows >= 4);
  std::vector<size_t> Cuts = {0};
  double Least = HUGE_VAL, Greatest = -HUGE_VAL;
  for (size_t Column = 0; Column < Width; ++Column) {
    uint32_t Id = From.Reals[Column];
    bool Jumps = false;
    if (ByScale && Id != NoField && Cells[Id].NonZero) {
      double Scale = Cells[Id].SumOfExponents / Cells[Id].NonZero;
      Jumps = std::max(Scale - Least, Greatest - Scale) > MaxScaleGap;
      bool Forget = Jumps || !IsRecord;
      Least = Forget ? Scale : std::min(Least, Scale);
      Greatest = Forget ? Scale : std::max(Greatest, Scale);
    }
    if (Column > 0 && (ByColumn || Jumps))
      Cuts.push_back(Column);
  }
  Cuts.push_back(Width);
  return Cuts;
}

void Grouper::addFields(const Table &From, bool Reals) {
  const std::vector<uint32_t> &Ids = Reals ? From.Reals : From.Integers;
  std::vector<size_t> Cuts = cutsOf(From, Reals);
  size_t Before = Map.Fields.size();
  for (const auto &[First, End] : llvm::zip(Cuts, llvm::drop_begin(Cuts))) {
    bool IsUsed = false;
    for (size_t Column = First; Column < End; ++Column)
      if (Ids[Column] != NoField) {
        Cells[Ids[Column]].Field = Map.Fields.size();
        IsUsed = true;
      }
    if (!IsUsed)
      continue;
    FieldName Name = {From.Label.empty() ? "values" : From.Label,
                      End - First == 1 ? fmt::format(" #{}", End)
                                       : fmt::format(" #{}-{}", First + 1, End),
                      Reals};
    if (From.Header.size() == From.width() && From.width() > 1)
      Name = {From.Header[First], "", Reals};
    Map.Fields.push_back(std::move(Name));
  }
  if (Map.Fields.size() == Before + 1)
    Map.Fields.back().Part.clear();
}

FieldMap Grouper::finish() {
  for (const Table &Each : Tables)
    for (bool Reals : {false, true})
      addFields(Each, Reals);
  for (uint32_t &Id : Map.FieldOf)
    if (Id != NoField)
      Id = Cells[Id].Field;
  return std::move(Map);
}

} // namespace

std::optional<FieldMap> findFields(LineReader Lines) {
  Grouper Groups;
  while (Lines.next()) {
    Groups.addLine(Lines);
    if (Groups.isFull())
      return std::nullopt;
  }
  FieldMap Map = Groups.finish();
  if (Map.Fields.size() > MaxFields)
    return std::nullopt;
  return Map;
}

} // namespace amp
