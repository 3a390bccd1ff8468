package Money {
    use overload '+' => sub { Money->new($_[0]{n} + (ref $_[1] ? $_[1]{n} : $_[1])) }, '""' => 'text', '<=>' => sub { $_[0]{n} <=> $_[1] }, fallback => 1;
    sub new  { bless { n => $_[1] }, $_[0] }
    sub text {"\$$_[0]{n}"}
}
package Euro { our @ISA = 'Money'; sub text {"E$_[0]{n}"} }
my ($money, $euro) = (Money->new(2), Euro->new(3));
print $money + $euro, " $euro ", $euro > 2, ' ', $euro eq 'E3', "\n";
print overload::StrVal($euro) =~ /^Euro=HASH\(0x/ ? 'plain' : 'overloaded', "\n";
print join(',', map { $_ ? 1 : 0 } overload::Overloaded($euro), overload::Overloaded('main'), overload::Method($euro, '""') == \&Euro::text,
    overload::Method($euro, '-')), "\n";
{ no overloading; print "$euro" =~ /HASH/ ? 'plain' : 'overloaded', "\n" }
