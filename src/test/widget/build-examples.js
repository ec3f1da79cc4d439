// Builds the React and Vue examples of docs/reference/widget.md for the browser tests, and checks their types.
// build/widget-examples runs it in a folder that has the libraries, the manual and widget.d.ts.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { compileScript, parse } from "vue/compiler-sfc";

const manual = readFileSync("widget.md", "utf8");
const example = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];

const compilerOptions = { isCustomElement: (tag) => tag.startsWith("seckill-") };
const { descriptor } = parse(example("vue"), { templateParseOptions: compilerOptions });
const options = { id: "sale", inlineTemplate: true, templateOptions: { compilerOptions } };
writeFileSync("VueSale.ts", compileScript(descriptor, options).content);
writeFileSync("ReactSale.tsx", example("tsx"));

// Each page draws its example again when a test calls `render(props)`.
const PAGES = {
  react: `import { createElement } from "react";
    import { createRoot } from "react-dom/client";
    import { Sale } from "./ReactSale.tsx";
    const root = createRoot(document.querySelector("main"));
    window.render = (props) => root.render(createElement(Sale, props));`,
  vue: `import { createApp, h, shallowRef } from "vue";
    import Sale from "./VueSale.ts";
    const given = shallowRef();
    createApp(() => given.value && h(Sale, given.value)).mount("main");
    window.render = (props) => { given.value = props };`,
};
for (const [name, contents] of Object.entries(PAGES)) {
  const stdin = { contents, resolveDir: "." };
  buildSync({ stdin, bundle: true, minify: true, jsx: "automatic", outfile: `${name}.js` });
}

const TSC = "node_modules/typescript/bin/tsc --noEmit --strict --jsx react-jsx --module preserve";
const files = ["widget.d.ts", "ReactSale.tsx", "types.check.tsx"];
execFileSync(process.execPath, [...TSC.split(" "), "--target", "es2022", ...files], {
  stdio: "inherit",
});
