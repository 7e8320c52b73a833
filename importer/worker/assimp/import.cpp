#include "import.h"

#include "worker/common/geometry.h"

#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/ProgressHandler.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <set>

namespace cgscene::worker {
namespace {

bool mentions(const std::string& text, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return text.find(phrase) != text.npos; });
}

/// Assimp goes on after most faults and only logs them, so its log is the only sign of a partial scene.
class Complaints : public Assimp::Logger {
public:
    /// What the import on this thread has logged.
    static inline thread_local std::vector<std::string> logged;

    bool attachStream(Assimp::LogStream*, unsigned) override { return false; }
    bool detachStream(Assimp::LogStream*, unsigned) override { return false; }

private:
    void OnDebug(const char*) override {}
    void OnVerboseDebug(const char*) override {}
    void OnInfo(const char*) override {}
    void OnWarn(const char* message) override {
        if (mentions(lowerCase(message), {"eof", "end of file", "truncat", "unexpected end", "out of range", "overflow",
                                          "too few", "too small", "not supported, skipping"}))
            OnError(message);
    }
    void OnError(const char* message) override {
        if (logged.size() < 10 && std::ranges::count(logged, message) == 0)
            logged.emplace_back(message);
    }
};

std::string baseName(std::string_view path) {
    return lowerCase(path.substr(path.find_last_of("/\\") + 1));
}

/// Gives Assimp the file from memory, and other files only as the importer allows.
class ConfinedFiles : public Assimp::IOSystem {
public:
    ConfinedFiles(const std::string& name, const Bytes& content, Job* job) : m_job(job), m_files{{name, content}} {}

    bool Exists(const char* name) const override { return find(name) != nullptr; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override {
        const Bytes* file = *mode == 'r' ? find(name) : nullptr;
        return file ? new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file->data()), file->size())
                    : nullptr;
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    /// Assimp may succeed without a file that it was denied. It also tries several spellings of each reference.
    void throwIfDenied() const {
        for (const auto& [name, faults] : m_denied) {
            if (!m_foundNames.contains(name))
                throw Failure(faults);
        }
    }

private:
    const Bytes* find(std::string_view name) const {
        while (name.starts_with("./"))
            name.remove_prefix(2);
        const auto [entry, isNew] = m_files.try_emplace(std::string(name));
        try {
            if (isNew && m_job) {
                entry->second = m_job->readReferenced(name);
                m_foundNames.insert(baseName(name));
            }
        } catch (const Failure& failure) {
            if (failure.diagnostics.front().code != Code::MissingFile)
                m_denied.emplace(baseName(name), failure.diagnostics);
        }
        return entry->second ? &*entry->second : nullptr;
    }

    Job* m_job;
    mutable std::map<std::string, std::optional<Bytes>> m_files;
    mutable std::map<std::string, Diagnostics> m_denied;
    mutable std::set<std::string> m_foundNames;
};

class ProgressRelay : public Assimp::ProgressHandler {
public:
    explicit ProgressRelay(Progress progress) : m_progress(std::move(progress)) {}

    bool Update(float share) override {
        if (share >= m_reported + 0.01F)
            m_progress.reach(m_reported = share);
        return true;
    }

private:
    Progress m_progress;
    float m_reported = 0;
};

struct Attempt {
    AiScenePtr scene;
    std::string error;
    std::vector<std::string> complaints;
};

/// Without a job, there are no other files and no progress.
Attempt runAssimp(const std::string& name, const Bytes& content, unsigned steps, Job* job) {
    static std::once_flag listening;
    std::call_once(listening, [] { Assimp::DefaultLogger::set(new Complaints); });
    Complaints::logged.clear();

    const auto importer = std::make_shared<Assimp::Importer>();
    auto* files = new ConfinedFiles(name, content, job);
    importer->SetIOHandler(files);
    if (job)
        importer->SetProgressHandler(new ProgressRelay(job->progress.part(0, 0.8)));
    importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    importer->SetPropertyBool(AI_CONFIG_IMPORT_TER_MAKE_UVS, true);
    const aiScene* scene = importer->ReadFile(name, steps);
    files->throwIfDenied();
    if (!scene || !scene->mRootNode)
        return {nullptr, validUtf8(importer->GetErrorString())};
    return {{importer, scene}, {}, std::move(Complaints::logged)};
}

void decodeBatch(Job& job, const Catalogue& catalogue, int begin, int end) {
    const Attempt attempt =
        runAssimp("shapes." + catalogue.extension, toBytes(catalogue.write(begin, end)), 0, nullptr);
    if (end - begin > 1 && (!attempt.scene || !attempt.complaints.empty())) {
        // Assimp does not say which shape it means.
        for (int shape = begin; shape < end; ++shape)
            decodeBatch(job, catalogue, shape, shape + 1);
        return;
    }
    if (!attempt.scene)
        fail(Code::BadMesh, tr("The mesh {} is damaged: {}", catalogue.label(begin), attempt.error));
    for (const std::string& complaint : attempt.complaints)
        job.warn(Code::IgnoredData, tr("Part of the mesh {} is left out: {}", catalogue.label(begin), complaint));

    const aiScene& scene = *attempt.scene;
    for (const aiNode* node : std::span(scene.mRootNode->mChildren, scene.mRootNode->mNumChildren)) {
        if (const int shape = std::atoi(node->mName.C_Str()); shape >= begin && shape < end && node->mNumMeshes > 0)
            catalogue.take(shape, *scene.mMeshes[node->mMeshes[0]]);
    }
}

} // namespace

AiScenePtr importWithAssimp(Job& job, const Bytes& content, unsigned steps) {
    const Attempt attempt = runAssimp(job.fileName, content, steps, &job);
    if (!attempt.scene) {
        const bool unknown = mentions(attempt.error, {"No suitable reader"});
        fail(unknown ? Code::UnsupportedFormat : Code::Malformed,
             unknown ? tr("{} is damaged, or not in the format that its name says.", job.fileName)
                     : tr("{} cannot be read: {}", job.fileName, attempt.error));
    }
    for (const std::string& complaint : attempt.complaints)
        job.warn(Code::IgnoredData, tr("Part of the file may be missing from the scene: {}", complaint));
    return attempt.scene;
}

void decodeCatalogue(Job& job, const Catalogue& catalogue) {
    // Small batches also keep down what is quadratic in Assimp.
    constexpr int batchSize = 64;
    forEachShape(job, (catalogue.size + batchSize - 1) / batchSize, [&](int batch) {
        decodeBatch(job, catalogue, batch * batchSize, std::min(catalogue.size, (batch + 1) * batchSize));
    });
}

} // namespace cgscene::worker
