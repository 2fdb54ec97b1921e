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

// Three seconds of soft notes, as 8-bit WAV. The bot passes voice on without listening to it.
export function sampleVoice() {
  const rate = 8000;
  const notes = [392, 440, 523, 440, 392, 330];
  const sound = Uint8Array.from({ length: 3 * rate }, (_, at) => {
    const beat = (2 * at) / rate;
    return 128 + 30 * Math.sin(Math.PI * (beat % 1)) * Math.sin((2 * Math.PI * notes[Math.floor(beat)] * at) / rate);
  });
  const long = (...values) => Uint32Array.from(values);
  const short = (...values) => Uint16Array.from(values);
  const format = ["fmt ", long(16), short(1, 1), long(rate, rate), short(1, 8)];
  return new Blob(["RIFF", long(36 + sound.length), "WAVE", ...format, "data", long(sound.length), sound]);
}
