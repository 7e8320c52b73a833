#include "inputs.h"

#include "formats/formats.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace cgscene::batch {
namespace {

namespace fs = std::filesystem;

std::string startOf(const Path& file) {
    std::string start(4096, '\0');
    start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

bool isModel(const Path& file, const std::set<std::string>& neighbours) {
    const Format* format = formatOf(file);
    if (!format)
        return false;
    const std::string extension = extensionOf(file), name = caseFolded(file.filename());
    if (constexpr std::string_view table = ".meshes.glb"; name.ends_with(table)) {
        const std::string stem = name.substr(0, name.size() - table.size());
        return !neighbours.contains(stem + ".cgscene") && !neighbours.contains(stem + ".txt");
    }
    // Far more notes, metadata, map projections and height maps have these extensions than models do.
    if (extension == "txt")
        return format->recognises(startOf(file));
    if (extension == "mdl") // Half-Life keeps the animations of a model in files beside it.
        return !startOf(file).starts_with("IDSQ");
    if (extension == "prj")
        return startOf(file).starts_with("\x3D\xC2");
    if (extension == "raw")
        return std::ranges::all_of(startOf(file), [](char c) { return c >= ' ' || (c >= '\t' && c <= '\r'); });
    if (extension == "xml") {
        const std::string start = startOf(file);
        return name.ends_with(".mesh.xml") ||
               std::ranges::any_of(std::array{"<COLLADA", "<X3D", "<irr_scene"},
                                   [&](const char* tag) { return start.find(tag) != start.npos; });
    }
    return true;
}

/// "room.glb" where that is free of doubt, else "room.fbx.glb" and "room.dae.glb".
void nameTargets(std::span<Input> inputs, std::set<std::string> taken, const std::string& extension) {
    std::map<std::string, int> stems;
    for (const Input& input : inputs)
        ++stems[caseFolded(input.file.stem())];
    const auto claim = [&](Input& input, const Path& stem) {
        const Path name = stem.string() + "." + extension;
        if (input.target.empty() && taken.insert(caseFolded(name)).second)
            input.target = input.file.parent_path() / name;
    };
    for (Input& input : inputs) {
        if (stems[caseFolded(input.file.stem())] == 1 || extensionOf(input.file) == extension)
            claim(input, input.file.stem());
    }
    for (Input& input : inputs) {
        claim(input, input.file.filename());
        for (int number = 2; input.target.empty(); ++number)
            claim(input, input.file.filename().string() + "-" + std::to_string(number));
    }
}

class Walk {
public:
    Walk(const BatchOptions& options, Diagnostics& diagnostics) : m_options(options), m_diagnostics(diagnostics) {}

    std::vector<Input> run(const Progress& progress) {
        for (m_pending = {Path()}; !m_pending.empty(); progress.throwIfCancelled()) {
            const Path folder = std::move(m_pending.back());
            m_pending.pop_back();
            visit(folder);
        }
        std::ranges::sort(m_inputs, {}, [](const Input& input) -> const std::string& { return input.file.native(); });
        return std::move(m_inputs);
    }

private:
    std::vector<fs::directory_entry> entriesOf(const Path& folder) {
        std::vector<fs::directory_entry> entries;
        std::error_code error;
        for (fs::directory_iterator at(m_options.input / folder, error); !error && at != fs::directory_iterator();
             at.increment(error)) {
            // Hidden files include the "._room.fbx" that macOS leaves beside each file.
            if (const std::string name = at->path().filename(); !name.starts_with('.') && name != "__MACOSX")
                entries.push_back(*at);
        }
        if (error)
            report(m_diagnostics,
                   {Code::MissingFile, tr("The folder {} cannot be read: {}.",
                                          validUtf8((m_options.input / folder).string()), error.message())});
        std::sort(entries.begin(), entries.end());
        return entries;
    }

    void visit(const Path& folder) {
        const std::vector<fs::directory_entry> entries = entriesOf(folder);
        std::set<std::string> names, folders;
        for (const fs::directory_entry& entry : entries)
            names.insert(caseFolded(entry.path().filename()));
        const std::size_t first = m_inputs.size();
        std::error_code ignored;
        for (const fs::directory_entry& entry : entries) {
            const Path relative = folder / entry.path().filename();
            if (entry.is_directory(ignored)) {
                folders.insert(caseFolded(relative.filename()));
                enter(entry, relative);
            } else if ((entry.is_regular_file(ignored) || !entry.exists(ignored)) && isModel(entry, names)) {
                const std::uintmax_t bytes = entry.file_size(ignored);
                m_inputs.push_back({relative, {}, ignored ? 0 : std::int64_t(bytes), refusalOfLink(entry)});
            }
        }
        if (m_options.extension.empty())
            return;
        const std::span added = std::span(m_inputs).subspan(first);
        nameTargets(added, std::move(folders), m_options.extension);
        for (Input& input : added) {
            if (isUnder(m_options.output / input.target, m_options.input) &&
                !isUnder(m_options.output, m_options.input))
                input.refusal.push_back(
                    {Code::WriteFailed,
                     tr("Its conversion would land inside the input folder. Choose another output folder.")});
        }
    }

    void enter(const fs::directory_entry& entry, const Path& relative) {
        std::error_code ignored;
        if (entry.path() == m_options.output || fs::exists(entry.path() / stateFolder, ignored))
            return;
        if (!entry.is_symlink(ignored))
            m_pending.push_back(relative);
        else
            report(m_diagnostics, {Code::IgnoredData,
                                   tr("{} is a link to a folder, and was not followed.", validUtf8(relative.string())),
                                   {},
                                   0,
                                   Severity::Warning});
    }

    /// Else a stranger's delivery could pull a private model into the output.
    Diagnostics refusalOfLink(const fs::directory_entry& entry) const {
        std::error_code error;
        if (!entry.is_symlink(error))
            return {};
        const Path real = fs::canonical(entry, error);
        const auto holds = [&](const Path& folder) { return isUnder(real, folder); };
        if (error || holds(m_options.input) || std::ranges::any_of(m_options.searchPaths, holds))
            return {};
        return {{Code::OutsideRoot, tr("It is a link to a file outside the input folder, so it is not read. If you "
                                       "trust it, add that folder with --search-path.")}};
    }

    const BatchOptions& m_options;
    Diagnostics& m_diagnostics;
    std::vector<Path> m_pending;
    std::vector<Input> m_inputs;
};

} // namespace

std::vector<Input> findInputs(const BatchOptions& options, const Progress& progress, Diagnostics& diagnostics) {
    return Walk(options, diagnostics).run(progress);
}

} // namespace cgscene::batch
