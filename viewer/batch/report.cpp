#include "report.h"

#include "reportassets.h"

#include <QCryptographicHash>
#include <QLocale>

#include <algorithm>

namespace cgscene::batch {
namespace {

enum Status { Failed, Warned, Passed };

std::string escaped(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size())).toHtmlEscaped().toStdString();
}

int problemCount(const BatchRow& row) {
    return int(
        std::ranges::count_if(row.diagnostics, [](const Diagnostic& d) { return d.severity != Severity::Info; }));
}

Status statusOf(const BatchRow& row) {
    return !row.ok ? Failed : problemCount(row) > 0 ? Warned : Passed;
}

std::string grouped(std::int64_t count) {
    return QLocale(QLocale::English).toString(qlonglong(count)).toStdString();
}

/// Width, height and depth, all in the unit that suits the longest.
std::string sizeText(const Box& box) {
    const glm::dvec3 size = box.size();
    const double longest = std::max({size.x, size.y, size.z});
    const auto [unit, metres] = longest >= 10000 ? std::pair("km", 1000.0)
                                : longest >= 1   ? std::pair("m", 1.0)
                                : longest >= 0.1 ? std::pair("cm", 0.01)
                                                 : std::pair("mm", 0.001);
    const auto side = [&, metres = metres](double length) {
        return length < 1e-5 * longest  ? "0"
               : length >= 100 * metres ? fmt::format("{:.0f}", length / metres)
                                        : fmt::format("{:.3g}", length / metres);
    };
    return fmt::format("{} × {} × {}\u00a0{}", side(size.x), side(size.y), side(size.z), unit);
}

std::string notesOf(const BatchRow& row) {
    std::vector<std::string> items;
    const auto add = [&](std::string_view kind, std::string_view code, const std::string& message) {
        items.push_back(fmt::format(R"(<p class="{}"><b>{}</b> {}</p>)", kind, escaped(code), escaped(message)));
    };
    const auto addAll = [&](Severity severity) {
        for (const Diagnostic& diagnostic : row.diagnostics) {
            if (diagnostic.severity == severity)
                add(severityName(severity), codeName(diagnostic.code), diagnostic.message);
        }
    };
    addAll(Severity::Error);
    addAll(Severity::Warning);
    for (const Loss& loss : row.losses)
        add("loss", tr("loss"), loss.message);
    addAll(Severity::Info);

    constexpr std::size_t shown = 3;
    const bool folds = items.size() > shown + 1;
    std::string html;
    for (std::size_t i = 0; i < items.size(); ++i)
        html += (folds && i == shown ? "<details><summary>" + tr("{} more", items.size() - shown) + "</summary>" : "") +
                items[i];
    return html + (folds ? "</details>" : "");
}

std::string fileCell(const BatchRow& row) {
    const std::string bytes =
        QLocale(QLocale::English).formattedDataSize(row.fileBytes, 1, QLocale::DataSizeSIFormat).toStdString();
    std::string html = fmt::format("<h2>{}</h2><p>{}{}</p>", escaped(row.file),
                                   row.format.empty() ? "" : escaped(row.format) + " · ", bytes);
    if (!row.output.empty())
        html += fmt::format(R"(<p>→ <a href="./{}">{}</a>{}</p>)",
                            QByteArray::fromStdString(row.output).toPercentEncoding("/").toStdString(),
                            escaped(Path(row.output).filename().string()), row.verified ? " · " + tr("verified") : "");
    return html;
}

std::string rowHtml(const BatchRow& row) {
    const std::array words{tr("failed"), tr("warnings"), tr("ok")};
    const glm::dvec3 size = row.worldBox.empty() ? glm::dvec3(0) : row.worldBox.size();
    const bool read = row.ok || row.nodes > 0;
    const std::string picture = row.thumbnail.empty()
                                    ? R"(<div class="none"></div>)"
                                    : fmt::format(R"(<img alt="" loading="lazy" src="data:image/jpeg;base64,{}">)",
                                                  QByteArray::fromStdString(row.thumbnail).toBase64().toStdString());
    return fmt::format(
        R"(<div class="row" role="row" data-status="{}" data-size="{}" data-triangles="{}" data-nodes="{}" data-problems="{}">)"
        R"(<div role="cell">{}</div><div role="cell"><span class="status">{}</span></div><div role="cell" class="file">{}</div>)"
        R"(<div role="cell" class="number">{}</div><div role="cell" class="number">{}</div>)"
        R"(<div role="cell" class="number">{}</div><div role="cell" class="notes">{}</div></div>)"
        "\n",
        int(statusOf(row)), std::max({size.x, size.y, size.z}), row.triangles, row.nodes,
        problemCount(row) + row.losses.size(), picture, words[statusOf(row)], fileCell(row),
        row.worldBox.empty() ? "" : sizeText(row.worldBox), read ? grouped(row.triangles) : "",
        read ? grouped(row.nodes) : "", notesOf(row));
}

std::string controlsHtml(const BatchResult& result) {
    std::string html = fmt::format(R"(<nav><input id="search" type="search" placeholder="{0}" aria-label="{0}">)",
                                   tr("Filter by name, format or problem"));
    const auto choice = [&](std::string_view value, const std::string& label, std::size_t count) {
        html += fmt::format(R"(<label><input type="radio" name="status" value="{}"{}> {} <i>{}</i></label>)", value,
                            value.empty() ? " checked" : "", label, grouped(count));
    };
    choice("", tr("All"), result.rows.size());
    choice("0", tr("Failed"), std::ranges::count(result.rows, Failed, statusOf));
    choice("1", tr("With warnings"), std::ranges::count(result.rows, Warned, statusOf));
    choice("2", tr("Clean"), std::ranges::count(result.rows, Passed, statusOf));
    html += fmt::format(
        R"(<output id="count" data-text="{}"></output></nav><div role="table"><div class="head" role="row"><div role="columnheader"></div>)",
        tr("%1 shown"));
    const auto column = [&](std::string_view key, const std::string& label, std::string_view attributes) {
        html += fmt::format(R"(<div role="columnheader"{}><button data-key="{}">{}</button></div>)", attributes, key,
                            label);
    };
    column("status", tr("Status"), R"( aria-sort="ascending")");
    column("file", tr("File"), "");
    column("size", tr("Size"), R"( class="number")");
    column("triangles", tr("Triangles"), R"( class="number")");
    column("nodes", tr("Nodes"), R"( class="number")");
    column("problems", tr("Problems and losses"), "");
    return html + "</div>\n";
}

std::string openingHtml(const BatchResult& result, std::string_view title) {
    // Even a name that slipped through as markup could neither run nor fetch anything.
    const std::string scriptHash =
        QCryptographicHash::hash(QByteArray(reportScript), QCryptographicHash::Sha256).toBase64().toStdString();
    std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{0}'">
<title>{1}</title><style>{2}</style></head>
<body><header><h1>{1}</h1><p>{3}</p>)",
                                   scriptHash, escaped(title), reportStyle, result.summary());
    return html + R"(<div class="notes">)" + notesOf({.diagnostics = result.diagnostics}) + "</div></header>\n" +
           controlsHtml(result);
}

} // namespace

Path writeReport(const BatchResult& result, std::string_view title, const Path& folder) {
    std::vector<const BatchRow*> rows;
    rows.reserve(result.rows.size());
    for (const BatchRow& row : result.rows)
        rows.push_back(&row);
    std::ranges::stable_sort(rows, {}, [](const BatchRow* row) { return statusOf(*row); });

    Path path = folder / "report.html";
    std::string html = openingHtml(result, title) + R"(<div id="rows" role="rowgroup">)" + '\n';
    for (const BatchRow* row : rows)
        html += rowHtml(*row);
    html += fmt::format("</div></div><script>{}</script></body></html>\n", reportScript);
    replaceFile(path, html);
    return path;
}

} // namespace cgscene::batch
