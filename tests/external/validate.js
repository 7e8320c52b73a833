// For validator_check.py: reads a JSON list of glTF files, and prints the error codes of each as a JSON list.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function errorCodes(file) {
    const externalResourceFunction = async (uri) =>
        new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
    try {
        const bytes = new Uint8Array(fs.readFileSync(file));
        const report = await validator.validateBytes(bytes, { maxIssues: 0, externalResourceFunction });
        return [...new Set(report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code))];
    } catch (error) {
        return [`UNREADABLE: ${error}`];
    }
}

(async () => {
    const results = [];
    for (const file of JSON.parse(fs.readFileSync(0, "utf8")))
        results.push(await errorCodes(file));
    console.log(JSON.stringify(results));
})();
