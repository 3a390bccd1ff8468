//! Reads a section of a 64-bit ELF executable, and adds one in a loadable segment of its own.

use object::{
    Endianness, U32, U64,
    elf::{self, FileHeader64, ProgramHeader64, SectionHeader64},
    pod,
    read::elf::{FileHeader, SectionHeader},
};

type Header = FileHeader64<Endianness>;

pub fn section<'a>(file: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let header = Header::parse(file).ok()?;
    let order = header.endian().ok()?;
    header.sections(order, file).ok()?.section_by_name(order, name.as_bytes())?.1.data(order, file).ok()
}

/// A copy of `file` whose last loadable segment is a new read-only section. `None` if the file is not fit for that.
///
/// Nothing moves. The program headers cannot grow in place, so the new one takes the slot of a note, which is never
/// needed to run. The section table and its names are written anew at the end.
pub fn with_section(file: &[u8], name: &str, content: &[u8]) -> Option<Vec<u8>> {
    let mut header = *Header::parse(file).ok()?;
    let order = header.endian().ok()?;
    let (word, long) = (|number| U32::new(order, number), |number| U64::new(order, number));
    let mut segments = header.program_headers(order, file).ok()?.to_vec();
    let mut sections = header.section_headers(order, file).ok()?.to_vec();

    segments.remove(segments.iter().position(|segment| segment.p_type.get(order) == elf::PT_NOTE)?);
    let last_at = segments.iter().rposition(|segment| segment.p_type.get(order) == elf::PT_LOAD)?;
    let (last, offset, size) = (segments[last_at], file.len() as u64, content.len() as u64);
    let (end, page) = (last.p_vaddr.get(order).checked_add(last.p_memsz.get(order))?, last.p_align.get(order));
    // An address and its offset must agree within a page.
    let address = end.checked_next_multiple_of(page)?.checked_add(offset % page)?;
    let segment = ProgramHeader64 {
        p_flags: U32::new(order, elf::PF_R),
        p_offset: long(offset),
        p_vaddr: long(address),
        p_paddr: long(address),
        p_filesz: long(size),
        p_memsz: long(size),
        ..last
    };
    segments.insert(last_at + 1, segment);

    let names_section = sections.get_mut(header.shstrndx(order, file).ok()? as usize)?;
    let old_names = names_section.data(order, file).ok()?;
    let names = [old_names, name.as_bytes(), b"\0"].concat();
    (names_section.sh_offset, names_section.sh_size) = (long(offset + size), long(names.len() as u64));
    sections.push(SectionHeader64 {
        sh_name: word(old_names.len().try_into().ok()?),
        sh_type: U32::new(order, elf::SHT_PROGBITS),
        sh_flags: U64::new(order, elf::SHF_ALLOC),
        sh_addr: long(address),
        sh_offset: long(offset),
        sh_size: long(size),
        sh_link: word(0),
        sh_info: word(0),
        sh_addralign: long(1),
        sh_entsize: long(0),
    });

    let mut output = [file, content, &names].concat();
    output.resize(output.len().next_multiple_of(8), 0);
    header.e_shoff.set(order, output.len() as u64);
    header.e_shnum.set(order, sections.len().try_into().ok()?);
    output.extend(pod::bytes_of_slice(&sections));
    for (at, bytes) in
        [(0, pod::bytes_of(&header)), (header.e_phoff.get(order) as usize, pod::bytes_of_slice(&segments))]
    {
        output[at..][..bytes.len()].copy_from_slice(bytes);
    }
    Some(output)
}
