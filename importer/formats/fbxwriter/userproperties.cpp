#include "document.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

/// Custom properties share their list with FBX's own, so one of these names would move a node or change a material.
bool isReserved(std::string_view name) {
    static constexpr std::array<std::string_view, 30> names{"Lcl Translation",
                                                            "Lcl Rotation",
                                                            "Lcl Scaling",
                                                            "PreRotation",
                                                            "PostRotation",
                                                            "RotationOffset",
                                                            "RotationPivot",
                                                            "RotationOrder",
                                                            "RotationActive",
                                                            "ScalingOffset",
                                                            "ScalingPivot",
                                                            "InheritType",
                                                            "GeometricTranslation",
                                                            "GeometricRotation",
                                                            "GeometricScaling",
                                                            "Visibility",
                                                            "Show",
                                                            "DefaultAttributeIndex",
                                                            "DiffuseColor",
                                                            "DiffuseFactor",
                                                            "EmissiveColor",
                                                            "EmissiveFactor",
                                                            "TransparentColor",
                                                            "TransparencyFactor",
                                                            "Opacity",
                                                            "Shininess",
                                                            "ShininessExponent",
                                                            "ReflectionFactor",
                                                            "SpecularFactor",
                                                            "BumpFactor"};
    return std::ranges::count(names, name) > 0;
}

void addProperty(Records& out, const std::string& name, const QJsonValue& value) {
    const QJsonArray list = value.toArray();
    const std::int64_t whole = value.toInteger();
    constexpr std::int64_t exactInDouble = std::int64_t(1) << 53;
    if (value.isBool()) {
        out.property(name, "bool", "U", {int(value.toBool())});
    } else if (value.isDouble() && value.toDouble() == value.toInt()) {
        out.property(name, "int", "U", {value.toInt()});
    } else if (whole > exactInDouble || whole < -exactInDouble) {
        out.property(name, "KString", "U", {std::to_string(whole)});
    } else if (value.isDouble()) {
        out.property(name, "double", "U", {value.toDouble()});
    } else if (value.isString()) {
        out.property(name, "KString", "U", {value.toString().toStdString()});
    } else if (list.size() == 3 && list[0].isDouble() && list[1].isDouble() && list[2].isDouble()) {
        out.property(name, "Vector3D", "U", {list[0].toDouble(), list[1].toDouble(), list[2].toDouble()});
    } else {
        const std::string inBrackets =
            QJsonDocument(QJsonArray() << value).toJson(QJsonDocument::Compact).toStdString();
        out.property(name, "KString", "U", {inBrackets.substr(1, inBrackets.size() - 2)});
    }
}

} // namespace

void Section::userProperties(std::string_view json) {
    if (json.empty())
        return;
    // In brackets, since the text need not be an object or a list.
    const QJsonValue whole = QJsonDocument::fromJson('[' + QByteArray(json.data(), json.size()) + ']')[0];
    if (whole.isUndefined())
        return property("extras", "KString", "U", {json});
    const QJsonObject members = whole.isObject() ? whole.toObject() : QJsonObject{{"extras", whole}};
    for (auto member = members.begin(); member != members.end(); ++member) {
        const std::string name = member.key().toStdString();
        addProperty(*this, isReserved(name) ? name + "_" : name, member.value());
    }
}

} // namespace cgscene::fbxwriter
