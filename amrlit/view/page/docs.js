import { element, post } from "./common.js";

const api = await (await fetch("openapi.json")).json();
const schemas = api.components.schemas;
const nameOf = (schema) => schema.$ref.split("/").pop();
const schemaOf = (body) => body.content?.["application/json"].schema;

/** A type in words, with links to the schemas that it names. */
function typeOf(schema) {
  const joined = (parts, between) => parts.flatMap((part) => [between, ...typeOf(part)]).slice(1);
  if (!schema) return [];
  if (schema.$ref) return [element("a", { href: `#${nameOf(schema)}` }, nameOf(schema))];
  if (schema.anyOf) return joined(schema.anyOf, " or ");
  if (schema.prefixItems) return ["[", ...joined(schema.prefixItems, ", "), "]"];
  if (schema.items) return ["list of (", ...typeOf(schema.items), ")"];
  if (schema.additionalProperties?.$ref) return ["map to ", ...typeOf(schema.additionalProperties)];
  return [schema.type];
}

function table(entries) {
  const row = ([name, schema, description]) =>
    element(
      "tr",
      {},
      element("td", { className: "action" }, name),
      element("td", {}, ...typeOf(schema)),
      element("td", {}, description ?? ""),
    );
  return element("table", { className: "fields" }, ...entries.map(row));
}

function trial(path, example) {
  const body = element("textarea", { ariaLabel: `Body for ${path}` }, JSON.stringify(example));
  const reply = element("pre", { className: "box reply", hidden: true });
  const send = async () => {
    reply.textContent = await post(`.${path}`, body.value).then(
      (value) => JSON.stringify(value, null, 2),
      (error) => error.message,
    );
    reply.hidden = false;
  };
  const button = element("button", { type: "button", className: "primary", onclick: send }, "Send");
  return [element("form", {}, body, button), reply];
}

function endpoint([path, { post: operation }]) {
  const request = schemaOf(operation.requestBody);
  const replies = Object.entries(operation.responses);
  return element(
    "section",
    { id: path.slice(1) },
    element("h2", {}, `POST ${path}`),
    element("p", {}, operation.description),
    table([
      ["body", request, ""],
      ...replies.map(([status, reply]) => [status, schemaOf(reply), reply.description]),
    ]),
    ...trial(path, schemas[nameOf(request)].examples[0]),
  );
}

function definition([name, schema]) {
  const fields = Object.entries(schema.properties);
  return element(
    "section",
    { id: name },
    element("h2", {}, name, " ", element("small", {}, schema.description ?? "")),
    table(fields.map(([field, type]) => [field, type, type.description])),
  );
}

document
  .getElementById("api")
  .append(...Object.entries(api.paths).map(endpoint), ...Object.entries(schemas).map(definition));
