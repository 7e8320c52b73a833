#include "host.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QTreeWidget>
#include <QUndoStack>

using namespace cgscene;
using namespace cgscene::test;

namespace {

void clickRow(const Host& host, const QString& name, Qt::KeyboardModifiers modifiers = {}) {
    host.outline->setFocus();
    QTest::mouseClick(host.outline->viewport(), Qt::LeftButton, modifiers, host.rowPlace(name));
}

void enter(const Host& host, const char* field, const QString& text) {
    typeInto(host.find(field), text);
    host.press(Qt::Key_Return);
}

QString detail(const Host& host, const QString& label) {
    const auto items = host.find<QTreeWidget>("details")->findItems(label, Qt::MatchRecursive);
    return items.isEmpty() ? QString() : items.first()->text(1);
}

QString parentName(const Host& host, const QString& name) {
    return host.scene()->node(host.scene()->node(nodeNamed(*host.scene(), name)).parent).name;
}

} // namespace

class PanelsTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { isolateSettings(); }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void selectsRowsByMouseAndKeys() {
        const Host host(twoCubes());
        QCOMPARE(host.rows(), (QStringList{"Pair", "Red", "Blue", "Shelf"}));
        QCOMPARE(column(host.outline, 1), (QStringList{"24", "12", "12", ""}));
        clickRow(host, "Red");
        clickRow(host, "Shelf", Qt::ShiftModifier);
        clickRow(host, "Blue", Qt::ControlModifier);
        QCOMPARE(host.selectedNames(), (QStringList{"Red", "Shelf"}));
        host.press(Qt::Key_Left);
        QCOMPARE(host.selectedNames(), QStringList{"Pair"});
        host.press(Qt::Key_Left);
        QCOMPARE(host.rows(), (QStringList{"Pair", "Shelf"}));
        host.press(Qt::Key_Down);
        QCOMPARE(host.selectedNames(), QStringList{"Shelf"});
        QTest::mouseClick(host.viewport, Qt::LeftButton, {}, host.placeOf(blue).center());
        QTRY_COMPARE(host.outline->currentIndex().data().toString(), "Blue");
        QTest::mouseClick(host.outline->viewport(), Qt::LeftButton, {}, host.rowPlace("Pair", 2));
        QVERIFY(host.placeOf(red).isNull());
    }

    void searchesNamesAndBadges() {
        const Host host(caseFile("formats/blender-room/room.glb"));
        host.press(Qt::CTRL | Qt::Key_F);
        QTest::keyClicks(host.window->focusWidget(), "chair");
        QCOMPARE(host.rows(), (QStringList{"Room", "Dining", "Chair_L", "Chair_R_mirrored"}));
        host.press(Qt::Key_Return);
        QCOMPARE(host.selectedNames(), (QStringList{"Chair_L", "Chair_R_mirrored"}));
        host.find<QLineEdit>("search")->setText("вАЗА");
        QCOMPARE(host.rows().last(), "花瓶_Ваза_é");
        host.find<QLineEdit>("search")->clear();
        const auto withBadge = [&](const QString& badge) {
            host.find<QComboBox>("badgeFilter")->setCurrentText(badge);
            return host.rows().value(host.rows().size() - 1);
        };
        QCOMPARE(withBadge("Mirrored"), "Chair_R_mirrored");
        QCOMPARE(withBadge("Sheared"), "Sheared");
        QCOMPARE(withBadge("Duplicate name"), "Prop");
        QVERIFY(!host.rows().contains("Table"));
        host.document->rename(nodeNamed(*host.scene(), "Floor"), "Table");
        QCOMPARE(host.rows().count("Table"), 2);
        withBadge("Instanced");
        QVERIFY(host.rows().contains("Leg_3"));
    }

    void reparentsByDragging() {
        const Host host(twoCubes());
        QWidget* rows = host.outline->viewport();
        drag(rows, host.rowPlace("Red"), host.rowPlace("Pair"));
        QVERIFY(host.document->undoStack()->isClean());
        drag(rows, host.rowPlace("Red"), host.rowPlace("Shelf"));
        QCOMPARE(parentName(host, "Red"), "Shelf");
        QCOMPARE(originOf(*host.scene(), "Red"), QVector3D(-2, 0, 0));
        QCOMPARE(host.rows(), (QStringList{"Pair", "Blue", "Shelf", "Red"}));
        drag(rows, host.rowPlace("Shelf"), host.rowPlace("Red"));
        QVERIFY2(host.notice("refused").contains("Shelf"), qPrintable(host.notice("refused")));
        QCOMPARE(host.document->undoStack()->count(), 1);
        drag(rows, host.rowPlace("Blue"), rows->rect().center());
        QCOMPARE(host.scene()->node(2).parent, -1);
        QCOMPARE(host.notice("refused"), "");
    }

    void renamesGroupsAndDeletes() {
        const Host host(twoCubes());
        clickRow(host, "Red");
        host.press(Qt::Key_F2);
        QTest::keyClicks(host.window->focusWidget(), "<b>Ruby");
        host.press(Qt::Key_Return);
        QTRY_COMPARE(host.selectedNames(), QStringList{"<b>Ruby"});
        QVERIFY(column(host.outline, 0, Qt::ToolTipRole).at(1).contains("&lt;b&gt;Ruby"));
        host.press(Qt::CTRL | Qt::Key_G);
        QCOMPARE(host.rows(), (QStringList{"Pair", "Blue", "Group", "<b>Ruby", "Shelf"}));
        QCOMPARE(host.selectedNames(), QStringList{"Group"});
        clickRow(host, "Shelf", Qt::ControlModifier);
        host.press(Qt::Key_P);
        QCOMPARE(parentName(host, "Group"), "Shelf");
        host.press(Qt::Key_Delete);
        QCOMPARE(host.rows(), (QStringList{"Pair", "Blue"}));
        host.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(host.selectedNames(), (QStringList{"Group", "Shelf"}));
        host.press(Qt::CTRL | Qt::Key_A);
        host.press(Qt::Key_Delete);
        QVERIFY(host.rows().isEmpty() && host.placeOf(blue).isNull());
    }

    void selectionFollowsGroupsThroughDeletions() {
        const Host host(twoCubes());
        for (const char* name : {"Red", "Blue"}) {
            host.select(name);
            host.trigger("group");
        }
        host.document->remove({nodeNamed(*host.scene(), "Group"), nodeNamed(*host.scene(), "Shelf")});
        QCOMPARE(host.selectedNames(), QStringList{"Group 2"});
        host.trigger("hide");
        host.document->undoStack()->undo();
        QVERIFY(host.placeOf(blue).isNull() && !host.placeOf(red).isNull());
        QCOMPARE(column(host.outline, 2, Qt::ToolTipRole).indexOf("Show"), host.rows().indexOf("Group 2"));
    }

    void takesWideAndDeepTrees() {
        constexpr int nodes = 200'000;
        for (const int fanOut : {1, nodes}) {
            const Host host(cubeTree(nodes, fanOut));
            host.document->setSelection({nodes - 1});
            QCOMPARE(host.outline->model()->rowCount(), nodes);
            QVERIFY(host.outline->viewport()->rect().contains(
                host.outline->visualRect(host.outline->currentIndex()).center()));
            host.find<QLineEdit>("search")->setText("node 12345");
            QCOMPARE(host.outline->model()->rowCount(), fanOut == 1 ? 123'460 : 12);
            host.press(Qt::CTRL | Qt::Key_A);
            QCOMPARE(host.document->selection().size(), 11);
        }
    }

    void editsByNumber() {
        const Host host(twoCubes());
        host.select("Pair");
        enter(host, "positionY", "1,5");
        enter(host, "rotationY", "180");
        enter(host, "scaleX", "2");
        QVERIFY((originOf(*host.scene(), "Blue") - QVector3D(-4, 1.5, 0)).length() < 1e-6);
        QCOMPARE(host.find<QLineEdit>("rotationY")->text(), "180");
        enter(host, "scaleY", "big");
        QVERIFY(host.notice("refused").contains("big"));
        enter(host, "positionX", "1e300");
        QCOMPARE(host.find<QLineEdit>("positionX")->text(), "0");
        QCOMPARE(host.document->undoStack()->count(), 3);
        QTRY_COMPARE(detail(host, "Width (X)"), "10 m");
        enter(host, "name", "Couple");
        QCOMPARE(host.rows().first(), "Couple");
    }

    void aNumberGoesToTheNodeItWasTypedFor() {
        const Host host(twoCubes());
        host.select("Red");
        typeInto(host.find("positionZ"), "7");
        clickRow(host, "Blue");
        QCOMPARE(originOf(*host.scene(), "Red").z(), 7);
        QCOMPARE(originOf(*host.scene(), "Blue").z(), 0);
    }

    void listsMeshesMaterialsAndProperties() {
        sdk::Scene scene = twoCubes();
        scene.images = {{.name = "Bricks", .pixels = QImage(8, 4, QImage::Format_RGB32)}};
        scene.images[0].pixels.fill(Qt::yellow);
        scene.materials[0].baseColorMap.image = 0;
        scene.nodes[1].properties = R"({"owner":"Props","id":9007199254740993})";
        scene.lights = {{.kind = sdk::Light::Kind::Spot, .color = {1, 0, 0}, .range = 12}};
        scene.nodes[3].light = 0;
        const Host host(scene);
        QTRY_COMPARE(detail(host, "Nodes"), "4");
        host.select("Shelf");
        QTRY_COMPARE(detail(host, "Cone"), "90.0°");
        QVERIFY(detail(host, "Colour") == "#ff0000" && detail(host, "Range") == "12 m");
        host.select("Red");
        QTRY_COMPARE(detail(host, "owner"), "Props");
        QCOMPARE(detail(host, "id"), "9007199254740993");
        QCOMPARE(detail(host, "Vertices"), "8");
        QCOMPARE(detail(host, "Tight"), "1 m × 1 m × 1 m");
        QCOMPARE(detail(host, "Colour map"), "Bricks\n8 × 4");
        const QIcon thumbnail =
            host.find<QTreeWidget>("details")->findItems("Colour map", Qt::MatchRecursive).at(0)->icon(1);
        QCOMPARE(thumbnail.pixmap(16).toImage().pixelColor(8, 8), QColor(Qt::yellow));
    }

    void aProblemSelectsItsNodeAfterEdits() {
        const Scratch scratch;
        const auto clickProblem = [](const Host& host) {
            host.document->remove({0});
            QTest::mouseClick(host.find<QAbstractItemView>("problems")->viewport(), Qt::LeftButton, {}, {40, 8});
            return host.selectedNames();
        };
        const Path fbx = scratch.write("loose.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
Objects: {
 Model: 1, "Model::Spare", "Null" {
 }
 Model: 2, "Model::Loose", "Null" {
 }
 Model: 3, "Model::Sound", "Null" {
 }
}
Connections: {
 C: "OO",1,0
 C: "OO",2,0
 C: "OO",3,0
 C: "OP",77,2,"Visibility"
}
)");
        QCOMPARE(clickProblem(Host(qt(fbx))), QStringList{"Loose"});
        scratch.write("wall.mtl", "newmtl bare\nnewmtl brick\nmap_Kd absent.png\n");
        const Path obj =
            scratch.write("wall.obj", "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\no Spare\nf 1 2 3\n"
                                      "o Wall\nusemtl brick\nf 1/1 2/1 3/1\no Floor\nusemtl bare\nf 1 2 3\n");
        QCOMPARE(clickProblem(Host(qt(obj))), QStringList{"Wall"});
    }

    void showsWhyAFileWasRejected() {
        const Host host(twoCubes());
        QVERIFY(!host.find("problems")->isVisible());
        host.document->open(caseFile("hierarchy/two-parents.gltf"));
        QVERIFY(eventually([&] { return host.notice("rejected").contains("two-parents.gltf"); }));
        const auto* problems = host.find<QAbstractItemView>("problems");
        QVERIFY(problems->isVisible() && column(problems, 1).first().contains("duplicate-parent"));
        QTest::mouseClick(problems->viewport(), Qt::LeftButton, {}, {40, 8});
        QVERIFY(host.selectedNames().isEmpty() && !host.placeOf(red).isNull());
    }
};

QTEST_MAIN(PanelsTest)
#include "tst_panels.moc"
