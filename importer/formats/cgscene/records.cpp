#include "records.h"

#include "cgscene.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace cgscene {
namespace records {
namespace {

constexpr int fieldCount = 9;
constexpr std::string_view fieldNames[fieldCount] = {"parent", "mesh", "tx", "ty", "tz", "angle", "sx", "sy", "sz"};

struct Line {
    int number = 0;
    QStringList fields;
    bool oddSeparators = false;
};

QStringList splitCells(const QString& text, QChar separator) {
    QStringList cells{QString()};
    bool quoted = false;
    for (const QChar c : text) {
        if (c == '"')
            quoted = !quoted;
        else if (c == separator && !quoted)
            cells.emplace_back();
        else
            cells.back() += c;
    }
    // A spreadsheet pads short rows with empty cells.
    while (!cells.empty() && cells.back().trimmed().isEmpty())
        cells.pop_back();
    QStringList fields;
    for (const QString& cell : cells)
        fields += cell.simplified().split(' ');
    return fields;
}

Line splitLine(std::string_view bytes, int number) {
    const QString text = QString::fromUtf8(bytes).replace(QChar(0x2212), '-').simplified();
    // A comma separates, unless spaces do and each comma stands inside a number.
    const bool commasAreDecimal =
        text.contains(' ') && !text.contains(", ") && !text.contains(" ,") && !text.endsWith(',') &&
        std::ranges::none_of(text.split(' '), [](const QString& word) { return word.count(',') > 1; });
    const QChar separator = text.contains(';') ? ';' : text.contains(',') && !commasAreDecimal ? ',' : ' ';
    return {number, splitCells(text, separator), separator != ' ' || text.contains('"')};
}

/// The first lines that are not blank.
std::vector<Line> splitLines(std::string_view text, std::size_t most) {
    constexpr std::size_t longest = 65'536;
    std::vector<Line> lines;
    for (int number = 1; !text.empty() && lines.size() < most; ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
        if (line.size() > longest)
            fail(lines.empty() ? Code::BadHeader : Code::TooLarge,
                 tr("Line {} is longer than {} bytes.", number, longest), {}, number);
        if (Line split = line.empty() ? Line() : splitLine(line, number); !split.fields.empty())
            lines.push_back(std::move(split));
    }
    return lines;
}

std::string shown(const QString& field) {
    return field.left(40).toStdString();
}

/// Reads numbers with either decimal mark, and refuses the ones in which the mark may group thousands.
class Numbers {
public:
    explicit Numbers(const std::vector<Line>& lines) {
        for (const Line& line : lines) {
            for (const QString& field : line.fields) {
                m_anyComma |= field.contains(',');
                m_commaIsDecimal |= field.contains(',') && !mayGroupThousands(field);
                m_pointIsDecimal |= field.contains('.') && !mayGroupThousands(field);
            }
        }
    }

    bool anyComma() const { return m_anyComma; }

    double read(const Line& line, int field, std::string_view name) const {
        const QString& text = line.fields[field];
        const bool doubtful = text.contains(',') ? m_pointIsDecimal || (!m_commaIsDecimal && text.endsWith("1,000"))
                                                 : m_anyComma && !m_pointIsDecimal;
        if (doubtful && mayGroupThousands(text))
            fail(Code::BadNumber,
                 tr("{} is \"{}\", which may be a decimal or thousands. Write decimals with a point, and do "
                    "not group digits.",
                    name, shown(text)),
                 {}, line.number);
        bool isNumber = false;
        const double value = QString(text).replace(',', '.').toDouble(&isNumber);
        // Qt reports overflow and underflow as a failure with the limit for a value.
        const bool beyondDoubles = !isNumber && (std::isinf(value) || isTiny(text));
        if (!beyondDoubles && !(isNumber && std::isfinite(value)))
            fail(Code::BadNumber, tr("{} is \"{}\", which is not a finite number.", name, shown(text)), {},
                 line.number);
        return value;
    }

    int readWhole(const Line& line, int field, std::string_view name) const {
        const double value = read(line, field, name);
        if (value != std::floor(value))
            fail(Code::BadNumber, tr("{} is \"{}\", but must be a whole number.", name, shown(line.fields[field])), {},
                 line.number);
        return int(std::clamp(value, -2e9, 2e9));
    }

private:
    static bool mayGroupThousands(QString field) {
        if (field.startsWith('-') || field.startsWith('+'))
            field.remove(0, 1);
        const qsizetype mark = field.size() - 4;
        return mark >= 1 && mark <= 3 && field[0] != '0' && (field[mark] == ',' || field[mark] == '.') &&
               std::ranges::all_of(field.remove(mark, 1), [](QChar c) { return c.isDigit(); });
    }

    static bool isTiny(const QString& text) {
        static const QRegularExpression pattern(R"(^[+-]?\d+[.,]?\d*[eE]-\d+$)");
        return pattern.match(text).hasMatch();
    }

    bool m_anyComma = false;
    bool m_commaIsDecimal = false;
    bool m_pointIsDecimal = false;
};

int readHeader(const std::vector<Line>& lines, const Numbers& numbers) {
    if (lines.empty())
        fail(Code::BadHeader, tr("The file is empty. It must start with CGSCENE1 and the node count."), {}, 1);
    const Line& line = lines.front();
    if (line.fields.front().toUpper() != "CGSCENE1")
        fail(Code::BadHeader, tr("The file must start with CGSCENE1, not \"{}\".", shown(line.fields.front())), {},
             line.number);
    if (line.fields.size() != 2)
        fail(line.fields.size() < 2 ? Code::BadNodeCount : Code::BadHeader,
             tr("CGSCENE1 must be followed by the node count and nothing else."), {}, line.number);
    const int count = numbers.readWhole(line, 1, tr("The node count"));
    if (count < 1 || count > mostNodes)
        fail(Code::BadNodeCount,
             tr("The node count is {}, but must be from 1 to {}.", shown(line.fields[1]), mostNodes), {}, line.number);
    return count;
}

Record readRecord(const Line& line, int node, const Numbers& numbers) {
    if (line.fields.size() != fieldCount)
        fail(line.fields.size() < fieldCount ? Code::Truncated : Code::TrailingData,
             tr("Node {} has {}, but needs 9: parent mesh tx ty tz angle sx sy sz.", node,
                counted(line.fields.size(), tr("field"), tr("fields"))),
             {node}, line.number);
    const auto name = [&](int field) { return tr("The {} of node {}", fieldNames[field], node); };
    const auto real = [&](int field) {
        const double value = numbers.read(line, field, name(field));
        const bool isScale = field >= 6;
        const double least = isScale ? smallestScale : -largestValue;
        if (value < least || value > largestValue)
            fail(
                isScale ? Code::BadScale : Code::OutOfRange,
                tr("{} is {}, but must be from {} to {}.", name(field), shown(line.fields[field]), least, largestValue),
                {node}, line.number);
        return value;
    };
    return {numbers.readWhole(line, 0, name(0)), numbers.readWhole(line, 1, name(1)),
            {real(2), real(3), real(4)},         real(5),
            {real(6), real(7), real(8)},         line.number};
}

} // namespace

std::vector<Record> parse(const ReadContext& context) {
    const std::vector<Line> lines = splitLines(viewOf(decodeText(context.bytes)), mostNodes + 2);
    const Numbers numbers(lines);
    const int count = readHeader(lines, numbers), given = int(lines.size()) - 1;
    std::vector<Record> result;
    Diagnostics faults;
    for (int node = 0; node < std::min(count, given); ++node) {
        try {
            result.push_back(readRecord(lines[node + 1], node, numbers));
        } catch (const Failure& failure) {
            report(faults, failure.diagnostics.front());
        }
    }
    const std::string promised = counted(count, tr("node"), tr("nodes"));
    if (given < count)
        faults.push_back({Code::Truncated,
                          tr("The header promises {}, but the file ends after {}.", promised, given),
                          {},
                          lines.back().number + 1});
    if (given > count)
        faults.push_back({Code::TrailingData,
                          tr("The header promises {}, but the file goes on.", promised),
                          {},
                          lines[count + 1].number});
    failOnErrors(std::move(faults));

    std::vector<std::string> habits;
    if (lines.front().fields.front() != "CGSCENE1")
        habits.push_back(tr("a lower-case tag"));
    if (numbers.anyComma())
        habits.push_back(tr("decimal commas"));
    if (std::ranges::any_of(lines, &Line::oddSeparators))
        habits.push_back(tr("a spreadsheet's separators"));
    if (!habits.empty())
        context.warn(Code::NonstandardSyntax,
                     tr("The file has {}, which other programs may not read.", listed(habits)));
    return result;
}

MeshPtr square() {
    const glm::vec3 normal(0, 0, 1);
    const Primitive primitive{.indices = {0, 1, 2, 0, 2, 3},
                              .positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                              .normals = {normal, normal, normal, normal}};
    return makeMesh({"square", {primitive}});
}

} // namespace records

bool isCgscene(std::string_view start) {
    const Bytes text = decodeText(toBytes(std::string(start)));
    const std::string_view rest =
        viewOf(text).substr(std::min(viewOf(text).find_first_not_of(" \t\r\n\",;"), text.size()));
    return lowerCase(rest.substr(0, 7)) == "cgscene" && rest.find('\0') == rest.npos;
}

} // namespace cgscene
