#!/usr/bin/env bash
# Rebuilds the editor's vendored bundle and its licences from the latest CodeMirror 6. It needs npm; users do not.
set -euo pipefail
vendor=$(cd "$(dirname "$0")/../labs/static/labs/vendor" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

npm install --silent --prefix . esbuild codemirror @codemirror/{lang-markdown,lang-yaml}
cat > entry.js <<'END'
export { basicSetup } from "codemirror";
export { indentWithTab } from "@codemirror/commands";
export { markdown } from "@codemirror/lang-markdown";
export { yamlFrontmatter, yamlLanguage } from "@codemirror/lang-yaml";
export { syntaxHighlighting } from "@codemirror/language";
export { lintGutter, setDiagnostics } from "@codemirror/lint";
export { EditorView, keymap } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
END
npx esbuild entry.js --bundle --minify --format=esm --outfile="$vendor/codemirror.min.js"

npm ls --all --parseable | grep node_modules | grep -v esbuild | sort | while read -r package; do
    node -p "const p = require('$package/package.json'); p.name + ' ' + p.version + '\n'"
    cat "$package"/LICENSE*
    echo
done > "$vendor/codemirror.LICENSE.txt"
