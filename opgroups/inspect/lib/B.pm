package B;

# Values, globs and subs as perl would describe them. B::Ops has their ops.

use strict qw(vars subs);
use opgroup 'inspect';
use Exporter 'import';
require XSLoader;

our $VERSION   = '1.92';
our @ISA       = 'Exporter';
our @EXPORT_OK = qw(svref_2object perlstring cstring cchar class safename address sv_undef sv_yes sv_no walksymtable
    @specialsv_name main_root main_start main_cv comppadlist walkoptree);
XSLoader::load('B');

our @specialsv_name = qw(Nullsv &PL_sv_undef &PL_sv_yes &PL_sv_no);

@{"B::${_}::ISA"} = 'B::OBJECT' for qw(SV OP SPECIAL);
@{"B::${_}::ISA"} = 'B::SV'     for qw(NULL PV IV NV);
@{"B::${_}::ISA"} = 'B::PVMG'   for qw(REGEXP AV GV HV CV IO);
@B::PVIV::ISA = qw(B::PV B::IV);
@B::PVNV::ISA = qw(B::PVIV B::NV);
@B::PVMG::ISA = 'B::PVNV';
@B::PVLV::ISA = 'B::GV';

my %package_at;

sub _special { bless \(my $index = shift), 'B::SPECIAL' }
sub _object  { $_[0] ? svref_2object($_[0]) : _special(0) }
sub _stash   { my $stash = svref_2object(\%{"$_[0]::"}); $package_at{$$stash} = $_[0]; $stash }
sub _value   { no overloading; ${ $_[0]->object_2svref } }

sub sv_undef { _special(1) }
sub sv_yes   { _special(2) }
sub sv_no    { _special(3) }
sub address  { builtin::refaddr(\$_[0]) }
sub class    { (Internals::split_on('::', ref $_[0]))[-1] }

sub safename {
    my ($first, @rest) = Internals::split_on('', $_[0]);
    my $code = Internals::code_point($first // return '');
    return join '', $code < 32 ? '^' . ('@', 'A' .. 'Z', qw([ \\ ] ^ _))[$code] : $first, @rest;
}

sub walksymtable {
    my ($stash, $method, $should_enter, $prefix) = @_;
    $prefix //= '';
    for my $key (keys %$stash) {
        my $name = "*main::$prefix$key";
        if (length((Internals::split_on('::', $key))[-1])) {
            svref_2object(\*$name)->$method;
        }
        elsif ($key ne 'main::' && $should_enter->("$prefix$key")) {
            walksymtable(\%$name, $method, $should_enter, "$prefix$key");
        }
    }
}

sub B::SPECIAL::TRUE { ${ $_[0] } == 2 }

sub B::SV::SvTYPE  { $_[0]->FLAGS & SVTYPEMASK() }
sub B::SV::IOK     { $_[0]->FLAGS & SVf_IOK() }
sub B::SV::NOK     { $_[0]->FLAGS & SVf_NOK() }
sub B::SV::POK     { $_[0]->FLAGS & SVf_POK() }
sub B::SV::ROK     { $_[0]->FLAGS & SVf_ROK() }
sub B::SV::MAGICAL { $_[0]->FLAGS & (SVs_GMG() | SVs_SMG() | SVs_RMG()) }
sub B::SV::IsBOOL  { builtin::is_bool(&_value) }
sub B::SV::TRUE    { !!&_value }
*B::SV::TRUE_nomg = \&B::SV::TRUE;

sub B::IV::int_value { no warnings; int &_value }
sub B::IV::RV        { svref_2object(&_value) }
sub B::NV::NV        { no warnings; 0 + &_value }
sub B::PV::PV        { $_[0]->POK ? '' . &_value : undef }
sub B::PV::CUR       { use bytes; length $_[0]->PV // 0 }
sub B::PV::LEN       { $_[0]->CUR + 1 }
*{"B::IV::$_"} = \&B::IV::int_value for qw(IV IVX UVX);
*{"B::PV::$_"} = \&B::PV::PV        for qw(PVX PVBM as_string);
*B::NV::NVX = \&B::NV::NV;
*B::PV::RV  = \&B::IV::RV;

sub B::PVMG::SvSTASH { _stash(builtin::blessed($_[0]->object_2svref) // return _special(0)) }
sub B::PVMG::MAGIC   { }

sub B::REGEXP::precomp { (re::regexp_pattern($_[0]->object_2svref))[0] }

sub B::AV::FILL     { no overloading; $#{ $_[0]->object_2svref } }
sub B::AV::ARRAY    { no overloading; map { svref_2object(\$_) } @{ $_[0]->object_2svref } }
sub B::AV::ARRAYelt { no overloading; $_[1] > $_[0]->FILL ? _special(0) : svref_2object(\$_[0]->object_2svref->[ $_[1] ]) }
*B::AV::MAX = \&B::AV::FILL;

# None of the flags that perl keeps on a handle applies.
sub B::IO::IoFLAGS {0}

sub B::HV::KEYS  { no overloading; scalar keys %{ $_[0]->object_2svref } }
sub B::HV::ARRAY { no overloading; my $hash = $_[0]->object_2svref; map { $_ => svref_2object(\$hash->{$_}) } keys %$hash }
sub B::HV::NAME  { $package_at{ ${ $_[0] } } // $_[0]->_package }
sub B::HV::ENAMES { $_[0]->NAME // () }

sub B::GV::NAME        { *{ $_[0]->object_2svref }{NAME} }
sub B::GV::SAFENAME    { safename($_[0]->NAME) }
sub B::GV::STASH       { _stash(*{ $_[0]->object_2svref }{PACKAGE}) }
sub B::GV::EGV         { $_[0] }
sub B::GV::is_empty    { !!0 }
sub B::GV::isGV_with_GP { !!1 }
sub B::GV::SV          { _object(*{ $_[0]->object_2svref }{SCALAR}) }
sub B::GV::AV          { _object(*{ $_[0]->object_2svref }{ARRAY}) }
sub B::GV::HV          { _object(*{ $_[0]->object_2svref }{HASH}) }
sub B::GV::CV          { _object(*{ $_[0]->object_2svref }{CODE}) }
sub B::GV::IO          { _object(*{ $_[0]->object_2svref }{IO}) }
sub B::GV::FORM        { _object(*{ $_[0]->object_2svref }{FORMAT}) }
sub B::GV::FILE        { ($_[0]->_origin)[0] }
sub B::GV::LINE        { ($_[0]->_origin)[1] // 0 }
sub B::GV::_origin     { my $sub = $_[0]->CV; $$sub ? $sub->_origin : () }

# The glob of an anonymous sub is made on the spot, so it can hold the sub and tell where that starts.
sub B::CV::GV {
    my $glob = $_[0]->_glob;
    *$glob = $_[0]->object_2svref if $_[0]->CvFLAGS & CVf_ANON() && !*$glob{CODE} && !exists ${ *$glob{PACKAGE} . '::' }{__ANON__};
    return svref_2object($glob);
}

sub B::CV::STASH    { _stash(($_[0]->_origin)[2] // return _special(0)) }
sub B::CV::FILE     { ($_[0]->_origin)[0] }
sub B::CV::PV       { prototype $_[0]->object_2svref }
sub B::CV::NAME_HEK {undef}
sub B::CV::XSUB     { $_[0]->CvFLAGS & CVf_ISXSUB() && ${ $_[0] } }
sub B::CV::const_sv { $_[0]->CvFLAGS & CVf_CONST() ? svref_2object(\scalar $_[0]->object_2svref->()) : _special(0) }
sub B::CV::XSUBANY  { $_[0]->CvFLAGS & CVf_CONST() && $_[0]->const_sv }

require B::Ops;

1;
