//! Keywords seen as subs: `prototype "CORE::name"` and `&CORE::name` (`perldoc CORE`).

use crate::{Args, Code, Glob, Interp, NativeSub, Op, OpSite, Res, Sigil, Str, Value, die};
use prt_bytecode::Param;

/// The prototypes that do not follow from the op table, each after its keyword.
const IRREGULAR: &str = "__FILE__= __LINE__= __PACKAGE__= __CLASS__= break= continue= dump= chdir=;$ dbmclose=\\% dbmopen=\\%$$ \
    evalbytes=_ fcntl=*$$ formline=$@ getprotobynumber=$; glob=_; ioctl=*$$ lock=\\[$@%&*] msgctl=$$$ msgrcv=$$$$$ not=$; scalar=$ \
    semctl=$$$$ shmctl=$$$ shmread=$$$$ syscall=$@ truncate=$$ undef=;\\[$@%&*]";

/// The keywords whose syntax no prototype can express.
const INEXPRESSIBLE: &str = "ADJUST AUTOLOAD BEGIN CHECK DESTROY END INIT UNITCHECK __DATA__ __END__ all and any catch chomp chop \
    class cmp default defer defined delete do else elsif eq eval exec exists field finally for foreach format ge given \
    goto grep gt if isa last le local lt m map method my ne next no or our package print printf q qq qr qw qx redo \
    require return s say select sort split state sub system tr try unless until use when while x xor y";

fn op_of(keyword: &str) -> Option<Op> {
    Op::ALL.iter().copied().find(|op| op.keyword() == keyword && !keyword.is_empty())
}

pub(super) fn prototype(ip: &mut Interp, keyword: &str) -> Res<Value> {
    find_prototype(keyword)
        .map(Value::from)
        .ok_or_else(|| ip.die(format_args!("Can't find an opnumber for '{keyword}'")))
}

/// `None` if it is no keyword.
fn find_prototype(keyword: &str) -> Option<Option<Str>> {
    if let Some(text) = IRREGULAR.split(' ').find_map(|entry| entry.strip_prefix(keyword)?.strip_prefix('=')) {
        return Some(Some(text.into()));
    } else if INEXPRESSIBLE.split(' ').any(|known| known == keyword) {
        return Some(None);
    }
    let (signature, mut text, mut may_omit) = (op_of(keyword)?.signature(), Str::EMPTY, false);
    for (index, param) in signature.params().enumerate() {
        let spelling = match param {
            Param::Scalar => "$",
            Param::Topic => "_",
            Param::Variable => "\\$",
            Param::TopicVariable => "\\[$*]",
            Param::Handle | Param::File | Param::NewHandle => "*",
            Param::Array => "\\@",
            Param::Container => "\\[%@]",
            Param::Thing => "\\[$@%*]",
            Param::List | Param::Variables => "@",
        };
        if !may_omit && index >= signature.required() && !matches!(param, Param::Topic | Param::List) {
            may_omit = true;
            text.push_bytes(b";");
        }
        text.push_bytes(spelling.as_bytes());
    }
    Some(Some(text))
}

/// The sub for a new glob in the package `CORE`, if its name is that of a function.
pub(crate) fn as_sub(glob: &Glob) -> Option<Code> {
    static CALL: NativeSub = NativeSub::new("CORE::", call).aliasing();
    let keyword = glob.name().to_text();
    let prototype = find_prototype(&keyword)??;
    let code = Code::native(&CALL, (op_of(&keyword)? as u32).into());
    code.relabel(glob.full_name(), Some(prototype));
    Some(code)
}

fn call(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(op) = args.cache().get().as_int().and_then(|id| Op::from_id(id as u16)) else { return Ok(Value::UNDEF) };
    let (signature, base) = (op.signature(), ip.height());
    let is_open = signature.params().last().is_some_and(|last| matches!(last, Param::List | Param::Variables));
    if args.len() < signature.required() {
        die!(ip, "Not enough arguments for {}", op.description());
    } else if args.len() > signature.params().count() && !is_open {
        die!(ip, "Too many arguments for {}", op.description());
    }
    let mut params = signature.params();
    for index in 0.. {
        let param = params.next().unwrap_or(Param::List);
        let cell = match param {
            _ if index < args.len() => ip.arg_cell(args, index),
            Param::Topic | Param::File => ip.topic.scalar(),
            _ => break,
        };
        let value = ip.get(&cell)?;
        let argument = match param {
            Param::Variable | Param::TopicVariable | Param::Array | Param::Container | Param::Thing
                if value.is_reference() =>
            {
                value.into_thing()
            }
            Param::Array => ip.dereference(&value, Sigil::Array)?,
            Param::NewHandle if value.is_undef() => {
                ip.set(&cell, Glob::new(ip.main, "$__ANONIO__".into()).into_reference())?;
                cell.into_thing()
            }
            Param::NewHandle | Param::Variable | Param::Variables => cell.into_thing(),
            _ => value,
        };
        ip.push(argument);
    }
    ip.call_op(op, &OpSite::default(), base, args.want)
}
