import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Size } from '../../../media/image/image.ts';
import { Choice } from '../controls.tsx';
import { useSize } from '../hooks.ts';
import type { Picture } from './picture.ts';

/** `x` and `y` are the distance from the picture's centre to the stage's, in its pixels. With no `zoom` it is fitted. */
export interface Camera {
  zoom?: number;
  x: number;
  y: number;
}

export const FITTED: Camera = { x: 0, y: 0 };
const ZOOM_LIMITS = [1 / 64, 128];
const MARGIN = 48;

interface Props {
  picture?: Picture;
  /** The size that it is stretched to, so that two pictures line up. */
  extent?: Size;
  camera: Camera;
  onMove(camera: Camera): void;
  /** Draws over it, in its pixels. */
  decorate?(context: CanvasRenderingContext2D, zoom: number): void;
  onPick?(x: number, y: number): void;
}

function fittingZoom(stage: Size, { width, height }: Size): number {
  const zoom = Math.min((stage.width - MARGIN) / width, (stage.height - MARGIN) / height, 16);
  return Math.max(ZOOM_LIMITS[0], zoom > 2 ? Math.floor(zoom) : zoom);
}

/** A picture that the wheel zooms and a drag moves. */
export function Stage({ picture, extent = picture, camera, onMove, decorate, onPick }: Props) {
  const [canvas, size] = useSize<HTMLCanvasElement>();
  const dragged = useRef(0);
  const zoom = camera.zoom ?? (extent ? fittingZoom(size, extent) : 1);
  const fromCentre = (event: MouseEvent) => [event.offsetX - size.width / 2, event.offsetY - size.height / 2];

  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    context.canvas.width = size.width * devicePixelRatio;
    context.canvas.height = size.height * devicePixelRatio;
    if (!picture || !extent) return;
    const scale = zoom * devicePixelRatio;
    const left = Math.round(context.canvas.width / 2 - (extent.width / 2 + camera.x) * scale);
    const top = Math.round(context.canvas.height / 2 - (extent.height / 2 + camera.y) * scale);
    context.setTransform(scale, 0, 0, scale, left, top);
    context.imageSmoothingEnabled = (scale * extent.width) / picture.width < 2;
    context.imageSmoothingQuality = 'high';
    context.drawImage(picture, 0, 0, extent.width, extent.height);
    decorate?.(context, zoom);
  });

  useEffect(() => {
    const element = canvas.current;
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      const next = Math.min(ZOOM_LIMITS[1], Math.max(ZOOM_LIMITS[0], zoom * 2 ** (-event.deltaY / 300)));
      const [x, y] = fromCentre(event).map((offset) => offset / zoom - offset / next);
      onMove({ zoom: next, x: camera.x + x, y: camera.y + y });
    };
    element?.addEventListener('wheel', onWheel, { passive: false });
    return () => element?.removeEventListener('wheel', onWheel);
  });

  return (
    <canvas
      class="stage"
      ref={canvas}
      onPointerDown={(event) => {
        dragged.current = 0;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ buttons, movementX, movementY }) => {
        if (!buttons) return;
        dragged.current += Math.hypot(movementX, movementY);
        onMove({ zoom, x: camera.x - movementX / zoom, y: camera.y - movementY / zoom });
      }}
      onPointerUp={(event) => {
        const [x, y] = fromCentre(event).map((offset) => offset / zoom);
        if (extent && dragged.current < 4) onPick?.(x + camera.x + extent.width / 2, y + camera.y + extent.height / 2);
      }}
      onDblClick={() => onMove(FITTED)}
    />
  );
}

export function ZoomChoice({ camera, onMove }: Pick<Props, 'camera' | 'onMove'>) {
  return (
    <Choice<number | undefined>
      label="Zoom"
      options={[[undefined, 'Fit'], ...[1, 2, 4, 8].map((zoom): [number, string] => [zoom, `${zoom}×`])]}
      value={camera.zoom}
      onChange={(zoom) => onMove(zoom ? { ...camera, zoom } : FITTED)}
    />
  );
}
