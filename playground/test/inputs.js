import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";

export const SCHEME = "service.beta.kubernetes.io/aws-load-balancer-scheme";
export const PRIVATE = "providers: [aws-lbc]\nrules:\n  - {name: private, maxExposure: private}\n";
export const DENY_DEBUG = "rules:\n  - name: no-debug\n    annotations:\n      deny: [example.com/debug]\n";

export function service(name, { namespace = "shop", annotations = {}, type = "LoadBalancer" } = {}) {
  const entries = Object.entries(annotations).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}\n`);
  return [
    `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\n`,
    namespace && `  namespace: ${namespace}\n`,
    entries.length > 0 ? `  annotations:\n${entries.join("")}` : "",
    `spec:\n  type: ${type}\n  ports: [{port: 443}]\n`,
  ].join("");
}

export function ingress(name, className) {
  return `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: ${name}\n  namespace: shop\nspec:\n  ingressClassName: ${className}\n`;
}

/** As `kubectl get svc -A -o yaml` prints them, about 1 kB each. `DENY_DEBUG` denies the one numbered `denied`. */
export function cluster(count, denied) {
  const items = Array.from({ length: count }, (_, index) => {
    const [name, namespace] = [`web-${index + 1}`, `team-${index % 40}`];
    const uid = createHash("md5").update(name).digest("hex");
    const ports = [{ name: "https", port: 443, protocol: "TCP", targetPort: 8443 }];
    const spec = { ports, selector: { app: name }, type: "LoadBalancer" };
    const metadata = { annotations: { [SCHEME]: "internal" }, labels: { app: name }, name, namespace };
    return `- apiVersion: v1
  kind: Service
  metadata:
    annotations:${index + 1 === denied ? '\n      example.com/debug: "true"' : ""}
      kubectl.kubernetes.io/last-applied-configuration: |
        ${JSON.stringify({ apiVersion: "v1", kind: "Service", metadata, spec })}
      ${SCHEME}: internal
    creationTimestamp: "2024-05-01T10:00:00Z"
    labels:
      app: ${name}
    name: ${name}
    namespace: ${namespace}
    resourceVersion: "${100000 + index}"
    uid: ${uid}
  spec:
    clusterIP: 10.96.${index >> 8}.${index & 255}
    externalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 8443
    selector:
      app: ${name}
    type: LoadBalancer
  status:
    loadBalancer: {}
`;
  });
  return `apiVersion: v1\nitems:\n${items.join("")}kind: List\n`;
}

/** What the command prints, in a folder that has the texts as files of the same names. */
export function command(texts, ...args) {
  const cwd = mkdtempSync(`${tmpdir()}/playground-`);
  for (const [file, text] of Object.entries(texts)) writeFileSync(`${cwd}/${file}`, text);
  const { stdout, error } = spawnSync(process.env.SERVICE_ANNOTATIONS, args, { cwd, encoding: "utf8" });
  rmSync(cwd, { recursive: true });
  if (error) throw error;
  return stdout;
}
