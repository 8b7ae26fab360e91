/** A new element. Strings among its children stay text, whatever they hold. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Posts JSON text. Gives the reply, or throws an error whose message a user can read. */
export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
    throw new Error("The server does not answer. Is `amrlit serve` still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(`The server refused (${response.status}): ${refusal.detail ?? response.statusText}`);
}
