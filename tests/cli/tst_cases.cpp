#include "support/paths.h"
#include "support/process.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <utility>

using namespace cgscene::test;

namespace {

/// Where `got` is not what `want` asks for; empty if nowhere. Keys that `want` lacks are not compared.
QString mismatch(const QJsonValue& got, const QJsonValue& want, double tolerance) {
    if (want.isObject() && got.isObject()) {
        for (const QString& key : want.toObject().keys()) {
            if (const QString fault = mismatch(got[key], want[key], tolerance); !fault.isEmpty())
                return "." + key + fault;
        }
        return {};
    }
    if (want.isArray() && got.isArray() && got.toArray().size() == want.toArray().size()) {
        for (int i = 0; i < want.toArray().size(); ++i) {
            if (const QString fault = mismatch(got[i], want[i], tolerance); !fault.isEmpty())
                return QString("[%1]").arg(i) + fault;
        }
        return {};
    }
    const bool right =
        want.isDouble() && got.isDouble() ? std::abs(got.toDouble() - want.toDouble()) <= tolerance : got == want;
    return right ? QString() : ": wanted, got " + QJsonDocument(QJsonArray{want, got}).toJson(QJsonDocument::Compact);
}

QStringList strings(const QJsonValue& array) {
    return array.toVariant().toStringList();
}

/// The report of `info` under the keys that a case uses.
QJsonObject observed(const QJsonObject& report, const QJsonObject& wanted) {
    const QJsonArray nodes = report["nodes"].toArray();
    QJsonArray withOrigins, warnings;
    QJsonObject origins, boxes, parents, counts;
    for (const QJsonValue node : nodes) {
        const QString name = node["name"].toString();
        QJsonObject copy = node.toObject();
        copy["origin"] = origins[name] = QJsonArray{node["world"][3], node["world"][7], node["world"][11]};
        withOrigins << copy;
        boxes[name] = node["tight_box"];
        parents[name] = node["parent"].toInt() < 0 ? QJsonValue() : nodes[node["parent"].toInt()]["name"];
        counts[name] = counts.value(name).toInt() + 1;
    }
    for (const QJsonValue diagnostic : report["diagnostics"].toArray()) {
        if (wanted["warnings"].toArray().contains(diagnostic["code"]) && !warnings.contains(diagnostic["code"]))
            warnings << diagnostic["code"];
    }
    return {{"triangles", report["triangles"]},
            {"bounds", report["bounds"]},
            {"textures", report["textures"]["found"]},
            {"warnings", warnings},
            {"nodes", withOrigins},
            {"origins", origins},
            {"tight_boxes", boxes},
            {"parents", parents},
            {"name_counts", counts}};
}

QStringList keysKeptBy(const QString& via) {
    if (via == "stl" || via == "ply")
        return {"triangles", "bounds"};
    if (via == "obj")
        return {"triangles", "bounds", "textures"};
    const QStringList placed{"triangles", "bounds", "textures", "origins", "tight_boxes", "parents", "name_counts"};
    return via.isEmpty() ? placed + QStringList{"warnings", "nodes"} : placed;
}

double toleranceOf(const QJsonObject& test, const QString& via) {
    double tolerance = test["tolerance"].toDouble(1e-5);
    // An export is allowed single precision, unless the case chose its formats.
    for (int i = 0; i < 6 && !via.isEmpty() && !test.contains("via"); ++i)
        tolerance =
            std::max({tolerance, 1e-5, 1e-5 * std::abs(test["bounds"][i < 3 ? "min" : "max"][i % 3].toDouble())});
    return tolerance;
}

} // namespace

/// Runs the command on every case under tests/cases, directly and after export to each format.
class TestCases : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesItsValues_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QJsonObject>("test");
        QTest::addColumn<QString>("via");
        for (QDirIterator lists(text(sourcePath("tests/cases")), {"expect.json"}, QDir::Files,
                                QDirIterator::Subdirectories);
             lists.hasNext();) {
            const QFileInfo list = lists.nextFileInfo();
            for (const QJsonValue test :
                 QJsonDocument::fromJson(contentOf(list.filePath().toStdString()).c_str()).array()) {
                const QStringList all = test["error"].isArray()
                                            ? QStringList("glb")
                                            : QStringList{"glb", "gltf", "fbx", "dae", "obj", "stl", "ply"};
                for (const QString& via : QStringList("") + (test["via"].isArray() ? strings(test["via"]) : all)) {
                    const QString name =
                        QStringList{list.dir().dirName(), test["file"].toString(), strings(test["args"]).join(' '), via}
                            .join(' ');
                    QTest::newRow(qUtf8Printable(name.simplified()))
                        << list.dir().filePath(test["file"].toString()) << test.toObject() << via;
                }
            }
        }
    }

    void givesItsValues() {
        QFETCH(QString, file);
        QFETCH(const QJsonObject, test);
        QFETCH(QString, via);
        const Scratch scratch;
        Outcome outcome{0};
        if (!via.isEmpty()) {
            const QString out = text(scratch.path("out.")) + via;
            outcome = runCommand({"convert", std::exchange(file, out), out, "--json"});
            QVERIFY(outcome.status == 0 || entriesOf(scratch.path()).isEmpty());
        }
        if (outcome.status == 0)
            outcome = runCommand(QStringList{"info", file, "--json"} + strings(test["args"]));
        if (test.contains("error"))
            return verifyRejection(outcome, test);
        if (test["may_refuse"].toBool() && outcome.status == 1 && !outcome.errors().contains("worker-failed"))
            return;
        QVERIFY2(outcome.status == 0, outcome.out);
        QJsonObject wanted;
        for (const QString& key : keysKeptBy(via))
            wanted.insert(key, test[key]);
        const QString fault = mismatch(observed(outcome.json(), test), wanted, toleranceOf(test, via));
        QVERIFY2(fault.isEmpty(), qUtf8Printable(fault));
    }

private:
    static void verifyRejection(const Outcome& outcome, const QJsonObject& test) {
        QCOMPARE(outcome.status, 1);
        QString messages;
        QJsonValue first;
        for (const QJsonValue diagnostic : outcome.json()["diagnostics"].toArray()) {
            messages += diagnostic["message"].toString();
            if (first.isNull() && test["error"].toArray().contains(diagnostic["code"]))
                first = diagnostic;
        }
        QVERIFY2(first.isObject(), outcome.out);
        for (const QString& word : strings(test["mentions"]))
            QVERIFY2(messages.contains(word), outcome.out);
        if (test.contains("line"))
            QCOMPARE(first["line"], test["line"]);
    }
};

QTEST_GUILESS_MAIN(TestCases)
#include "tst_cases.moc"
