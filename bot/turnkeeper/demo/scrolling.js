// simcord stops following the channel once a typed command has changed the height of the box, so
// the answer lands out of sight. This follows it, unless the visitor has scrolled up to read.
const app = document.getElementById("preview-app");
const channel = document.getElementById("channel-timeline");
let newest = null;

function followNewMessages() {
  const last = channel.querySelector(".channel-message:last-child");
  if (app.ariaBusy === "true" || last === newest) return;
  const isReadingBack = newest?.isConnected
    && newest.getBoundingClientRect().top > window.innerHeight;
  // The list of messages at the side jumps to an old one, and draws the channel around it.
  const hasJumped = newest && window.simcordPreview.publication?.reason === "navigation";
  newest = last;
  if (isReadingBack || hasJumped) return;
  channel.scrollTop = channel.scrollHeight;
  // The real event comes a frame later, when simcord has already put the old position back.
  channel.dispatchEvent(new Event("scroll"));
}

new MutationObserver(followNewMessages).observe(app, { attributeFilter: ["aria-busy"] });

// A picture has no height while it is redrawn, which would scroll an open menu out of sight.
const pictures = new CSSStyleSheet();
pictures.replaceSync(`img.embed-image {
  height: min(300px, 68vw); max-height: none; object-position: left;
}`);
document.adoptedStyleSheets.push(pictures);
