import { element } from "./dom.js";

// A drawing of one day's glucose readings.
export function samplePhoto() {
  const canvas = element("canvas", { width: 480, height: 360 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, 480, 360);
  pen.fillStyle = "#e1f1ee";
  pen.fillRect(0, 150, 480, 130);
  Object.assign(pen, { fillStyle: "#16252c", strokeStyle: "#0b756b", lineWidth: 6, lineJoin: "round" });
  pen.font = "28px sans-serif";
  pen.fillText("Made-up glucose readings", 24, 52);
  [220, 190, 120, 170, 215, 180, 240, 310, 250].forEach((height, hour) => pen.lineTo(24 + 54 * hour, height));
  pen.stroke();
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// A made-up question about blood sugar, in a synthetic voice.
export async function sampleVoice() {
  return (await fetch(new URL("voice-note.ogg", import.meta.url))).blob();
}
