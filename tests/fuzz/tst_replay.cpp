#include "support/paths.h"
#include "support/process.h"
#include "targets.h"

#include <QTest>

using namespace cgscene::test;

/// The seeds made for fuzzing, and every input that it has found a fault with.
class TestReplay : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void isHarmless_data() {
        QTest::addColumn<QString>("target");
        for (const QString& target : entriesOf(sourcePath("tests/fuzz/inputs"))) {
            for (const QString& name : entriesOf(sourcePath("tests/fuzz/inputs") / target.toStdString()))
                QTest::newRow(qPrintable(target + "/" + name)) << target;
        }
    }

    void isHarmless() {
        QFETCH(QString, target);
        const cgscene::Path file = sourcePath("tests/fuzz/inputs") / QTest::currentDataTag();
        const std::string fault = exercise(target.toStdString(), contentOf(file), Scratch().path());
        QVERIFY2(fault.empty(), fault.c_str());
    }
};

QTEST_GUILESS_MAIN(TestReplay)
#include "tst_replay.moc"
