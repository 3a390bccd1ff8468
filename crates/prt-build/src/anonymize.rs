//! Takes the build machine's folders out of an image whose script was named by an absolute path.
//!
//! The script must be compiled under that path, for its messages and for a `use lib` that looks at `__FILE__`.

use libprt::bytecode::{
    Body, Constant, PoolEntry, Step,
    image::{Image, ImageError, Unit},
};

/// Has the image call its script by the file's name alone.
pub fn hide_script_folder(image: &mut Image) -> Result<(), ImageError> {
    let path = image.program.path.clone();
    let Some(name) = path.strip_prefix(b"/").and_then(|path| path.rsplit(|&byte| byte == b'/').next()) else {
        return Ok(());
    };
    let shorten = |text: &mut Vec<u8>| {
        if let Some(at) = text.windows(path.len()).position(|window| window == path) {
            text.splice(at..at + path.len(), name.iter().copied());
        }
    };
    for need in image.needs.iter_mut().filter(|need| need.file == String::from_utf8_lossy(&path)) {
        need.file = String::from_utf8_lossy(name).into();
    }
    let mut steps = image.program.steps()?;
    for step in &mut steps {
        match step {
            Step::Warn { message, .. } => shorten(message),
            Step::Sub(sub) => {
                let mut chunk = sub.body.clone().into_chunk()?;
                // `__FILE__` has become a literal.
                for entry in &mut chunk.constants {
                    if let PoolEntry::Literal(Constant::Str(text)) = entry
                        && text.bytes == path
                    {
                        text.bytes = name.into();
                    }
                }
                sub.body = Body::Ready(chunk);
            }
            _ => {}
        }
    }
    image.program = Unit::new(name.into(), name.into(), &steps);
    Ok(())
}
