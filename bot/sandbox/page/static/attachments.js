import { element, fromTemplate } from "./dom.js";
import { webLink } from "./formatting.js";
import { samplePhoto, sampleVoice } from "./samples.js";

// Each choice resolves to a file. A picker that is dismissed never does.
export function attachmentChoices(picker) {
  const pick = () =>
    new Promise((resolve) => {
      picker.value = "";
      picker.onchange = () => resolve(picker.files[0]);
      picker.click();
    });
  return [
    { label: "A made-up photo", kind: "photo", get: samplePhoto },
    { label: "A photo of your own…", kind: "photo", get: pick },
    { label: "A made-up voice note", kind: "voice", get: sampleVoice },
  ];
}

export function asBase64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

export function drawAttachment({ kind, name, url }) {
  if (kind === "voice") return element("audio", { className: "attachment", src: url, controls: true, ariaLabel: name });
  const link = Object.assign(webLink(url), { className: `attachment ${kind}` });
  link.append(...(kind === "photo" ? [element("img", { src: url, alt: name })] : [fromTemplate("file-icon"), name]));
  return link;
}
